/** `line` is one-based. */
type ImportReference = Readonly<{ path: string; line: number }>;

// Chinese has no space before the `@`, so the lookbehind excludes only characters of an email address or a URL.
const importPattern = /(?<![\w./\\@-])@((?:\\ |[^\s`"'<>()[\]*,;，。；：、！？（）“”])+)/g;

/** Lists the `@path` imports of Markdown `text`, except those in code spans and fenced code blocks. */
export const listImportReferences = (text: string): ImportReference[] => {
  let openFence: string | undefined;
  return text.split('\n').flatMap((line, index) => {
    const fence = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    if (fence && (openFence === undefined || fence.startsWith(openFence)))
      openFence = openFence === undefined ? fence : undefined;
    if (openFence !== undefined || !line.includes('@')) return [];
    return [...line.replace(/``.*?``|`[^`]*`/g, ' ').matchAll(importPattern)]
      .map(([, path = '']) => path.replaceAll('\\ ', ' ').replace(/#.*|(?<![.:!?])[.:!?]+$/, ''))
      .filter((path) => path !== '')
      .map((path) => ({ path, line: index + 1 }));
  });
};
