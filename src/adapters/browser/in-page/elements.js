// Runs in a frame's isolated world, and adds its functions to `pageScript`. A function that refuses an action throws an
// object with the catalog's `kind` and `params`.

const elementsByRef = new Map();
const refsByElement = new WeakMap();
const collectedElements = new FinalizationRegistry((ref) => elementsByRef.delete(ref));
let lastRefNumber = 0;

const getRefCount = () => lastRefNumber;
const setRefCount = (count) => (lastRefNumber = Math.max(lastRefNumber, count));

const assignRef = (element) => {
  if (!refsByElement.has(element)) {
    const ref = `e${++lastRefNumber}`;
    refsByElement.set(element, ref);
    elementsByRef.set(ref, new WeakRef(element));
    collectedElements.register(element, ref);
  }
  return refsByElement.get(element);
};

const findElement = (ref) => {
  const element = elementsByRef.get(ref)?.deref();
  if (!element?.isConnected) throw { kind: 'browser.staleRef', params: { ref } };
  return element;
};

const isDisabled = (element) => element.matches(':disabled') || element.getAttribute('aria-disabled') === 'true';

const findEnabledElement = (ref) => {
  const element = findElement(ref);
  if (isDisabled(element)) throw { kind: 'browser.disabled', params: { ref } };
  return element;
};

const getFocusedElement = () => {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
};

/** Only short animations of position or visibility count, not spinners or changes of colour. */
const isAnimating = () =>
  document.getAnimations().some(({ playState, effect, transitionProperty = 'transform' }) => {
    const isShort = effect?.getComputedTiming().endTime <= 500;
    return playState === 'running' && isShort && /transform|opacity|height|visibility/.test(transitionProperty);
  });

const listAncestors = (element) => {
  const ancestors = [];
  for (let node = element; node; node = node.assignedSlot ?? node.parentElement ?? node.getRootNode().host)
    ancestors.push(node);
  return ancestors;
};

const findElementAt = ({ x, y }) => {
  let element = document.elementFromPoint(x, y);
  for (let inner; (inner = element?.shadowRoot?.elementFromPoint(x, y)) && inner !== element;) element = inner;
  return element;
};

/** Returns the element that would receive a click at `point` instead of `element`, if there is one. */
const findCoveringElement = (element, point) => {
  const hitElement = findElementAt(point);
  const hitAncestors = listAncestors(hitElement);
  // Component libraries draw a control's label or value over its native input, inside a wrapper of about its height.
  const maxWrapperHeight = element.getBoundingClientRect().height + 40;
  const wrappers = element.matches('input, textarea, [role=textbox]')
    ? listAncestors(element)
        .slice(1, 5)
        .filter((ancestor) => ancestor.getBoundingClientRect().height <= maxWrapperHeight)
    : [];
  const isHit = [element, ...wrappers, ...(element.labels ?? [])].some((target) => hitAncestors.includes(target));
  return isHit ? undefined : (hitElement ?? document.documentElement);
};

const describeCover = (ref, { localName, classList }) => ({
  kind: 'browser.covered',
  params: { ref, element: [localName, ...classList].join('.').slice(0, 80) },
});

const getVisibleCenter = (element) => {
  // The center of a link that wraps over two lines can be outside of it.
  const { left, right, top, bottom } =
    [...element.getClientRects()].find(({ width }) => width > 0) ?? element.getBoundingClientRect();
  return {
    x: (Math.max(left, 0) + Math.min(right, innerWidth)) / 2,
    y: (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2,
  };
};

const hasArea = (element) => {
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1;
};

/** Scrolls the element into view if needed. With `isClick`, `cover` is set if another element would get the click. */
const locateElement = (ref, isClick) => {
  const element = isClick ? findEnabledElement(ref) : findElement(ref);
  if (isClick && element.localName === 'select') throw { kind: 'browser.useSelect', params: { ref } };
  const wrappers = element.checkVisibility() ? listAncestors(element).slice(1, 3) : [];
  const target = [element, ...(element.labels ?? []), element.firstElementChild, ...wrappers].find(
    (candidate) => candidate && hasArea(candidate),
  );
  if (!target) throw { kind: 'browser.staleRef', params: { ref } };
  if (!isClick || findCoveringElement(target, getVisibleCenter(target)) || globalThis.top !== globalThis.self)
    target.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  const point = getVisibleCenter(target);
  const coveringElement = isClick && findCoveringElement(target, point);
  const { x, y, width, height } = target.getBoundingClientRect();
  return {
    point,
    rectangle: { x, y, width, height },
    cover: coveringElement ? describeCover(ref, coveringElement) : undefined,
    isAnimating: isAnimating(),
  };
};

/** The offset of the content of the iframe `frameRef`, and what covers the element `ref` at `point` within it. */
const locateFrameContent = (frameRef, ref, point) => {
  const frame = findElement(frameRef);
  const { left, top } = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const offset = {
    x: left + frame.clientLeft + parseFloat(paddingLeft),
    y: top + frame.clientTop + parseFloat(paddingTop),
  };
  const coveringElement = findCoveringElement(frame, { x: offset.x + point.x, y: offset.y + point.y });
  return { offset, cover: coveringElement && describeCover(ref, coveringElement) };
};

const focusElement = (ref) => {
  const element = findEnabledElement(ref);
  element.focus();
  // Otherwise the keys would go to the element that had the focus before.
  if (!listAncestors(getFocusedElement()).includes(element)) throw { kind: 'browser.notEditable', params: { ref } };
};

const dispatchChange = (element) => {
  for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
};

/** Focuses the field and selects its text. Returns false for a picker, such as a date's, whose value it sets instead. */
const prepareTyping = (ref, text) => {
  const editableSelector =
    'textarea, input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit]), [role=textbox]';
  const outerElement = findEnabledElement(ref);
  const isEditable = outerElement.isContentEditable || outerElement.matches(editableSelector);
  const element = isEditable ? outerElement : (outerElement.shadowRoot ?? outerElement).querySelector(editableSelector);
  element?.focus();
  const isFocused = element && listAncestors(getFocusedElement()).includes(element);
  if (!isFocused || element.readOnly) throw { kind: 'browser.notEditable', params: { ref } };
  if (/^(date|time|month|week|datetime-local|color|range)$/.test(element.type)) {
    const previousValue = element.value;
    element.value = text;
    if (element.value !== text.toLowerCase() && element.value !== text) {
      element.value = previousValue;
      throw { kind: 'browser.badValue', params: { ref, type: element.type } };
    }
    dispatchChange(element);
    return false;
  }
  if (element.isContentEditable) getSelection().selectAllChildren(element);
  else element.select?.();
  return true;
};

const selectOption = (ref, text) => {
  const element = findEnabledElement(ref);
  if (element.localName !== 'select') throw { kind: 'browser.notSelect', params: { ref } };
  const options = [...element.options].filter((option) => !isDisabled(option));
  const option =
    options.find(({ label }) => label.trim() === text.trim()) ?? options.find(({ value }) => value === text);
  if (!option) throw { kind: 'browser.noOption', params: { ref, option: text } };
  element.focus();
  option.selected = !element.multiple || !option.selected;
  dispatchChange(element);
};

Object.assign(pageScript, {
  assignRef,
  findCoveringElement,
  findElement,
  getFocusedElement,
  getRefCount,
  getVisibleCenter,
  isAnimating,
  isDisabled,
  setRefCount,
  focusElement,
  locateElement,
  locateFrameContent,
  prepareTyping,
  selectOption,
});
