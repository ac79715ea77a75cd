// Runs in a frame's isolated world, after elements.js.

const maxNameLength = 100;
const maxTextLength = 600;
const maxOptionCount = 20;
const maxDepth = 400;
const minProminentHeightPixels = 100;

const parsePairs = (text) => new Map(text.split(' ').map((pair) => pair.split(':')));
const parseSet = (text) => new Set(text.split(' '));

const rolesByTag = parsePairs(
  'button:button summary:button select:combobox textarea:textbox h1:heading h2:heading h3:heading h4:heading ' +
    'h5:heading h6:heading img:img canvas:canvas video:video iframe:iframe frame:iframe dialog:dialog nav:navigation ' +
    'main:main form:form fieldset:group table:table tr:row td:cell th:cell li:listitem progress:progressbar',
);
const rolesByInputType = parsePairs(
  'button:button submit:button reset:button image:button file:button checkbox:checkbox radio:radio range:slider ' +
    'number:spinbutton search:searchbox',
);
const controlRoles = parseSet(
  'button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem textbox searchbox ' +
    'combobox slider spinbutton clickable',
);
/** These have a ref, for screenshots and scrolling. */
const regionRoles = parseSet('dialog alertdialog main form table grid tree listbox iframe canvas video scrollable');
const structureRoles = parseSet('heading img alert status tooltip navigation menu tablist row listitem progressbar');
/** These are listed only if they have a name. */
const groupRoles = parseSet('group radiogroup region toolbar tabpanel list');
const cellRoles = parseSet('cell gridcell columnheader rowheader');
const leafTags = parseSet('input select textarea iframe frame canvas video img progress');

const lineBreak = { text: '\n' };

const normalizeText = (text, maxLength) => {
  const line = text
    .slice(0, maxLength * 20)
    .replace(/[\s\uE000-\uF8FF]+/g, ' ')
    .trim();
  return (line.length > maxLength ? `${line.slice(0, maxLength)}…` : line).toWellFormed();
};

const getRole = (element, style, parentStyle) => {
  const { localName } = element;
  const explicitRole = element.getAttribute('role')?.split(' ')[0];
  const implicitRole =
    localName === 'input' ? (rolesByInputType.get(element.type) ?? 'textbox') : rolesByTag.get(localName);
  const role =
    (localName === 'a' && element.hasAttribute('href') ? (explicitRole ?? 'link') : explicitRole) ?? implicitRole;
  if (implicitRole === 'iframe') return implicitRole;
  if (controlRoles.has(role)) return role;
  if (element.isContentEditable && !element.parentElement?.isContentEditable) return 'textbox';
  const hasPointerCursor = style.cursor === 'pointer' && parentStyle?.cursor !== 'pointer';
  if (hasPointerCursor || element.hasAttribute('onclick')) return 'clickable';
  if ([regionRoles, structureRoles, cellRoles].some((roles) => roles.has(role))) return role;
  if (groupRoles.has(role) && element.hasAttribute('aria-label')) return role;
  const isScrollable = /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1;
  return isScrollable && element !== document.body ? 'scrollable' : undefined;
};

const getAuthoredName = (element) => {
  const labelIds = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const getLabelText = (label) =>
    [...label.childNodes].map((node) => (node.contains(element) ? '' : node.textContent)).join('');
  const candidates = [
    labelIds.map((id) => element.getRootNode().getElementById(id)?.textContent ?? '').join(' '),
    element.getAttribute('aria-label'),
    [...(element.labels ?? [])].map(getLabelText).join(' '),
    element.getAttribute('alt'),
    element.localName === 'input' && /^(button|submit|reset)$/.test(element.type) && (element.value || element.type),
  ];
  return normalizeText(candidates.find((name) => name && name.trim()) || '', maxNameLength);
};

/** An icon button often has no name, and then only its class says what it does. */
const getFallbackName = (element, role) => {
  const readAttribute = (source, names) => names.map((name) => source?.getAttribute(name)).find(Boolean);
  const icon = controlRoles.has(role) ? element.querySelector('[aria-label], [title], [data-testid]') : undefined;
  const hint =
    readAttribute(element, ['placeholder', 'title', 'name']) ??
    readAttribute(icon, ['aria-label', 'title', 'data-testid']) ??
    (controlRoles.has(role) && element.getAttribute('data-testid'));
  // A class with a digit is usually generated.
  const classNames = controlRoles.has(role)
    ? [...element.classList].filter((name) => !/\d/.test(name)).slice(0, 2)
    : [];
  return normalizeText(hint || classNames.map((name) => `.${name}`).join(''), maxNameLength);
};

const describeState = (element, role, focusedElement) => {
  const { localName, type } = element;
  const hasState = (name) => element.getAttribute(`aria-${name}`) === 'true';
  const isNativeField = /^(input|textarea|progress)$/.test(localName) && !/^(button|checkbox|radio|switch)$/.test(role);
  const nativeValue =
    localName === 'select'
      ? [...element.selectedOptions].map(({ label }) => label).join(', ')
      : isNativeField && element.value;
  const value = normalizeText(String(nativeValue || element.getAttribute('aria-valuenow') || ''), maxTextLength);
  const optionLabels =
    localName === 'select' && [...element.options].map(({ label }) => normalizeText(label, maxNameLength));
  const flags = {
    [type]: localName === 'input' && /^(date|time|month|week|datetime-local|color|file)$/.test(type),
    checked: element.checked === true || hasState('checked'),
    selected: hasState('selected'),
    pressed: hasState('pressed'),
    expanded: hasState('expanded') || (localName === 'summary' && element.parentElement?.open),
    collapsed: element.getAttribute('aria-expanded') === 'false',
    disabled: controlRoles.has(role) && pageScript.isDisabled(element),
    focused: element === focusedElement,
  };
  const isInvalid = hasState('invalid') || element.matches(':user-invalid');
  return [
    value && `value=${JSON.stringify(type === 'password' ? '•'.repeat(value.length) : value)}`,
    optionLabels && `options=${JSON.stringify(optionLabels.slice(0, maxOptionCount))}`,
    optionLabels?.length > maxOptionCount && `and ${optionLabels.length - maxOptionCount} more`,
    ...Object.keys(flags).map((name) => flags[name] && `[${name}]`),
    isInvalid &&
      `[invalid] ${element.validationMessage ? JSON.stringify(normalizeText(element.validationMessage, maxNameLength)) : ''}`.trim(),
  ].filter(Boolean);
};

const listChildNodes = (element) => {
  if (leafTags.has(element.localName)) return [];
  if (element.localName === 'details' && !element.open) return element.querySelectorAll(':scope > summary');
  const assignedNodes = element.localName === 'slot' ? element.assignedNodes() : [];
  return assignedNodes.length > 0 ? assignedNodes : (element.shadowRoot ?? element).childNodes;
};

/** A code editor hides its lines from screen readers. The background of a dialog is hidden too, but is covered. */
const isProminent = (element) =>
  element.clientHeight > minProminentHeightPixels &&
  !pageScript.findCoveringElement(element, pageScript.getVisibleCenter(element));

const isHidden = (element, style) =>
  style.display === 'none' ||
  style.visibility !== 'visible' ||
  /^(noscript|style|script|title|desc)$/.test(element.localName) ||
  element.hasAttribute('inert') ||
  (element.getAttribute('aria-hidden') === 'true' && !isProminent(element)) ||
  // A custom checkbox often has a native input of no size, and the body often has only positioned children.
  (style.overflowY === 'hidden' &&
    style.display !== 'inline' &&
    element.clientHeight === 0 &&
    !element.matches('input, textarea, body, [role=textbox]'));

const isFarFromViewport = (element) => {
  const { top, bottom, left, right, height } = element.getBoundingClientRect();
  return height > 0 && (bottom < -innerHeight / 4 || top > innerHeight * 1.5 || right < 0 || left > innerWidth);
};

/** Joins adjacent inline texts into one item each. An item without a `role` is text. */
const mergeTexts = (items) => {
  const mergedItems = [];
  let isLineOpen = false;
  for (const item of items) {
    const isText = !item.role && item !== lineBreak;
    if (isText && isLineOpen) mergedItems.at(-1).text += item.text;
    else if (item.role || (isText && item.text.trim())) mergedItems.push({ ...item });
    isLineOpen = isText && (isLineOpen || item.text.trim() !== '');
  }
  return mergedItems;
};

const createItem = (element, role, children, focusedElement) => {
  const isControl = controlRoles.has(role);
  const isTextual = ({ role: childRole }) => !childRole || (isControl && /^(img|heading)$/.test(childRole));
  const text = children
    .filter(isTextual)
    .map((child) => child.text ?? child.name)
    .join(role === 'row' ? ' | ' : ' ');
  const content = normalizeText(text, maxTextLength);
  const authoredName = getAuthoredName(element);
  const canNameFromContent = isControl || role === 'row' || (structureRoles.has(role) && children.length === 1);
  const isContentInName = authoredName ? authoredName.includes(content) : canNameFromContent;
  const name = authoredName || (isContentInName && content) || getFallbackName(element, role);
  const otherChildren = isContentInName ? children.filter((child) => !isTextual(child)) : children;
  const states = describeState(element, role, focusedElement);
  const isEmpty = !name && otherChildren.length === 0 && states.length === 0;
  if (isEmpty && !isControl && !/^(iframe|canvas|video|progressbar)$/.test(role)) return [];
  // A wrapper around one control, or a list item around one element, adds nothing to it.
  const isWrapper = !authoredName && !content && otherChildren.length === 1 && states.length === 0;
  const isClickableWrapper = role === 'clickable' && controlRoles.has(otherChildren[0]?.role);
  if (isWrapper && (role === 'listitem' || isClickableWrapper)) return otherChildren;
  return [{ role, name, states, element, children: otherChildren }];
};

/** Builds the items of `root`'s rendered tree, and stops once their estimated length exceeds `maxLength`. */
const collectItems = (root, maxLength, isNearViewportOnly) => {
  const focusedElement = pageScript.getFocusedElement();
  let length = 0;

  const visitNode = (node, parent, parentStyle, depth) => {
    if (node.nodeType === Node.TEXT_NODE) {
      length += Math.min(node.data.trim().length, maxTextLength);
      return [{ text: node.data, element: parent }];
    }
    if (node.nodeType !== Node.ELEMENT_NODE || depth > maxDepth) return [];
    if (isNearViewportOnly && isFarFromViewport(node)) return [];
    const style = getComputedStyle(node);
    if (isHidden(node, style)) return [];
    const children = [];
    for (const child of listChildNodes(node)) {
      if (length > maxLength) break;
      for (const item of visitNode(child, node, style, depth + 1)) children.push(item);
    }

    const control = node.localName === 'label' ? node.control : null;
    // The text of a label is its control's name. A hidden control is operated through the label.
    if (control?.checkVisibility({ visibilityProperty: true }))
      return [lineBreak, ...children.filter(({ role }) => role)];
    if (control) return createItem(control, getRole(control, style), [], focusedElement);
    const role = getRole(node, style, parentStyle);
    if (!role || cellRoles.has(role)) {
      const isInFlexRow = !role && /flex$/.test(parentStyle?.display) && parentStyle.flexDirection === 'row';
      if (isInFlexRow) return [{ text: ' ' }, ...children, { text: ' ' }];
      const isInline = !role && node.localName !== 'br' && /^(inline|contents)/.test(style.display);
      return isInline || (children.length === 0 && node.localName !== 'br')
        ? children
        : [lineBreak, ...children, lineBreak];
    }
    const items = createItem(node, role, mergeTexts(children), focusedElement);
    length += items.length * 10;
    return items;
  };

  const items = mergeTexts(visitNode(root, root, undefined, 0));
  return { items, isTruncated: length > maxLength };
};

const describeItem = ({ role, name, states, text }) =>
  role
    ? [role, name && JSON.stringify(name), ...states].filter(Boolean).join(' ')
    : JSON.stringify(normalizeText(text, maxTextLength));

/** The items that contain `filter`, each with its descendants. Frames are kept, since the caller searches them. */
const filterItems = (items, filter) => {
  const isMatch = (item) =>
    (item.role ? describeItem(item) : item.text.replace(/\s+/g, ' ')).toLowerCase().includes(filter);
  return items.flatMap((item) => {
    const isMatchingEntry = /^(row|listitem)$/.test(item.role) && item.children.some(isMatch);
    return isMatch(item) || isMatchingEntry || item.role === 'iframe'
      ? [item]
      : filterItems(item.children ?? [], filter);
  });
};

const renderItems = (items, maxLength, hasRefOnEveryLine) => {
  const lines = [];
  let length = 0;
  const renderItem = (item, indent) => {
    const description = describeItem(item);
    if (length > maxLength || description === '""') return;
    const hasRef = hasRefOnEveryLine || controlRoles.has(item.role) || regionRoles.has(item.role);
    const ref = hasRef ? pageScript.assignRef(item.element) : undefined;
    const text = `${indent}${description}${ref ? ` [ref=${ref}]` : ''}`;
    length += text.length + 1;
    if (length <= maxLength) lines.push({ text, ref, isFrame: item.role === 'iframe' });
    for (const child of item.children ?? []) renderItem(child, `${indent} `);
  };
  for (const item of items) renderItem(item, '');
  return { lines, isTruncated: length > maxLength };
};

/** New refs are numbered after `refCount`, which all frames and documents of a page share. */
pageScript.buildOutline = ({ ref, filter, maxLength, refCount }) => {
  pageScript.setRefCount(refCount);
  const root = ref
    ? pageScript.findElement(ref)
    : (document.querySelector('dialog:modal') ?? document.body ?? document.documentElement);
  const renderOutline = (isNearViewportOnly) => {
    if (!root) return { lines: [], isTruncated: false };
    const { items, isTruncated } = collectItems(root, filter ? Infinity : maxLength, isNearViewportOnly);
    // The attempt is repeated near the viewport, so it must use up no refs.
    if (isTruncated && !isNearViewportOnly) return { lines: [], isTruncated };
    const rendering = renderItems(
      filter ? filterItems(items, filter.toLowerCase()) : items,
      maxLength,
      Boolean(filter),
    );
    return { lines: rendering.lines, isTruncated: rendering.isTruncated || isNearViewportOnly };
  };
  const wholeOutline = renderOutline(false);
  const pageHeight = document.scrollingElement?.scrollHeight ?? 0;
  return {
    ...(wholeOutline.isTruncated && !filter ? renderOutline(true) : wholeOutline),
    refCount: pageScript.getRefCount(),
    title: normalizeText(document.title, maxNameLength),
    scrollPosition: pageHeight > innerHeight + 1 ? `${Math.round(scrollY)} of ${pageHeight - innerHeight}` : undefined,
    isAnimating: pageScript.isAnimating(),
  };
};
