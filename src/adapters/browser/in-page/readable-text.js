// Runs in the page, after Readability's source.

/** Readability takes seconds on a document with more elements than this. */
const maxElementCount = 40_000;

/** On an index or a reference page Readability can mistake one small part for the article. */
const minArticleRatio = 0.2;

const maxLinkLength = 300;

const markStructure = (root) => {
  for (const link of root.querySelectorAll('a[href]:not(pre a)')) {
    const href = String(link.href);
    const isSamePage = href.split('#')[0] === document.URL.split('#')[0] && !/#[!/]/.test(href);
    if (!/^https?:/.test(href) || isSamePage || href.length > maxLinkLength || !link.textContent.trim()) continue;
    link.prepend('[');
    link.append(`](${href})`);
  }
  for (const heading of root.querySelectorAll('h1, h2, h3, h4, h5, h6')) {
    heading.prepend(`${'#'.repeat(Number(heading.tagName[1]))} `);
  }
  for (const item of root.querySelectorAll('li')) (item.querySelector(':scope > p:first-child') ?? item).prepend('- ');
  for (const code of root.querySelectorAll('pre')) {
    code.prepend('```\n');
    code.append(code.textContent.endsWith('\n') ? '```' : '\n```');
  }
};

const getPageText = () => {
  const { body, contentType, documentElement } = document;
  // The browser moves an XML file into a viewer of its own.
  const xml = document.getElementById('webkit-xml-viewer-source-xml');
  if (xml) return xml.innerHTML;
  if (!body || !contentType.includes('html')) return (body?.querySelector('pre') ?? documentElement)?.textContent ?? '';
  if (document.getElementsByTagName('*').length > maxElementCount) return body.innerText;
  const article = new Readability(document.cloneNode(true), { serializer: (element) => element }).parse();
  // innerText preserves line breaks and table cells only for rendered elements, so attach the article.
  if (article && article.length >= body.innerText.length * minArticleRatio) body.replaceChildren(article.content);
  markStructure(body);
  return body.innerText;
};

globalThis.extractReadableText = (maxLength) => ({
  title: document.title,
  type: document.contentType,
  text: getPageText().trim().slice(0, maxLength),
});
