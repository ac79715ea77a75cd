import type { Catalog } from './types';

export const webMessages = {
  'tool.search_web': { en: 'Search the web', zh: '搜索网页', es: 'Buscar en la web' },
  'tool.read_web': { en: 'Read a web page', zh: '阅读网页', es: 'Leer una página web' },
  'web.queryTooLong': {
    en: 'The query and its operators have {length} characters, and at most {longest} are allowed. Shorten it or name fewer domains.',
    zh: '查询及其操作符共 {length} 个字符，最多允许 {longest} 个。请缩短查询或减少域名。',
    es: 'La consulta y sus operadores tienen {length} caracteres y el máximo es {longest}. Acórtala o indica menos dominios.',
  },
  'web.badDomain': {
    en: '"{domain}" is not a domain, such as example.org.',
    zh: '“{domain}”不是域名（例如 example.org）。',
    es: '«{domain}» no es un dominio, como example.org.',
  },
  'web.badLanguage': {
    en: 'Give the language as a code, such as en or zh.',
    zh: '请用代码指定语言，例如 en 或 zh。',
    es: 'Indica el idioma con un código, como en o zh.',
  },
  'web.notHttps': {
    en: 'Only https addresses with no user name or password can be read, also after a redirect.',
    zh: '只能读取不含用户名和密码的 https 地址，重定向后的地址也是如此。',
    es: 'Solo se pueden leer direcciones https sin usuario ni contraseña, también tras una redirección.',
  },
  'web.notGiven': {
    en: 'This address came neither from a search in this turn nor from the user. Search for the page first.',
    zh: '此地址既不是本轮搜索的结果，也不是用户提供的。请先搜索该网页。',
    es: 'Esta dirección no procede de una búsqueda de este turno ni del usuario. Busca antes la página.',
  },
  'web.notPublic': {
    en: '{host} has no public address, so it was not contacted. For a public site, the cause may be a DNS filter, an entry in the hosts file, or a fake-IP range other than 198.18.0.0/15.',
    zh: '{host} 没有公网地址，因此未连接。如果这是公开网站，原因可能是 DNS 过滤、hosts 文件中的条目，或代理软件的 Fake-IP 网段不在 198.18.0.0/15 内。',
    es: '{host} no tiene una dirección pública, así que no se ha contactado. Si es un sitio público, la causa puede ser un filtro DNS, una entrada del archivo hosts o un rango de IP ficticias distinto de 198.18.0.0/15.',
  },
  'web.badCursor': {
    en: 'The last section of this page is {total}.',
    zh: '此网页的最后一段是第 {total} 段。',
    es: 'La última sección de esta página es la {total}.',
  },
  'web.noText': {
    en: '{url} has no text to read.',
    zh: '{url} 没有可读取的文本。',
    es: '{url} no tiene texto que leer.',
  },
  'web.notAPage': {
    en: '{url} is a file to download, not a page. Nothing was saved.',
    zh: '{url} 是下载文件而非网页，未保存任何内容。',
    es: '{url} es un archivo para descargar, no una página. No se ha guardado nada.',
  },
  'web.tooLarge': {
    en: '{url} is larger than {megabytes} MB, so it was not read.',
    zh: '{url} 超过 {megabytes} MB，未读取。',
    es: '{url} supera los {megabytes} MB, así que no se leyó.',
  },
  'web.cannotLoad': {
    en: '{url} could not be loaded: {cause}',
    zh: '无法加载 {url}：{cause}',
    es: 'No se pudo cargar {url}: {cause}',
  },
  'web.timedOut': {
    en: '{url} did not respond within {seconds} seconds.',
    zh: '{url} 在 {seconds} 秒内没有响应。',
    es: '{url} no respondió en {seconds} segundos.',
  },
  'web.crashed': {
    en: '{url} crashed the browser’s tab.',
    zh: '{url} 导致浏览器标签页崩溃。',
    es: '{url} bloqueó la pestaña del navegador.',
  },
  'web.stopped': {
    en: 'The page was closed before it had loaded.',
    zh: '网页在加载完成前已被关闭。',
    es: 'La página se cerró antes de terminar de cargar.',
  },
  'web.badProxy': {
    en: 'The browser cannot use this proxy. Set http.proxy to an http://, https:// or socks5:// address.',
    zh: '浏览器无法使用此代理。请将 http.proxy 设为 http://、https:// 或 socks5:// 地址。',
    es: 'El navegador no puede usar este proxy. Pon en http.proxy una dirección http://, https:// o socks5://.',
  },
  'web.noSandbox': {
    en: 'The agent runs as root, where the browser has no sandbox: a malicious page could take over this machine. If you allow it, you will not be asked about this again.',
    zh: '智能体以 root 身份运行，浏览器无法启用沙箱，恶意网页可能借此控制本机。允许后将不再就此询问。',
    es: 'El agente se ejecuta como root, donde el navegador no tiene aislamiento: una página maliciosa podría controlar esta máquina. Si lo permites, no se volverá a preguntar.',
  },
  'web.noBrowser': {
    en: 'No browser was found, and none can be downloaded for this system. Install Chromium.',
    zh: '未找到浏览器，且没有适用于此系统的可下载版本。请安装 Chromium。',
    es: 'No se encontró ningún navegador y no hay descarga para este sistema. Instala Chromium.',
  },
  'web.downloading': {
    en: 'No browser is installed. Downloading Chrome Headless Shell: {percent}%',
    zh: '未安装浏览器，正在下载 Chrome Headless Shell：{percent}%',
    es: 'No hay ningún navegador instalado. Descargando Chrome Headless Shell: {percent} %',
  },
  'web.downloadFailed': {
    en: 'Chrome Headless Shell could not be downloaded. Check the proxy settings, or install Chrome, Chromium or Edge. Cause: {cause}',
    zh: '无法下载 Chrome Headless Shell。请检查代理设置，或安装 Chrome、Chromium 或 Edge。原因：{cause}',
    es: 'No se pudo descargar Chrome Headless Shell. Revisa el proxy o instala Chrome, Chromium o Edge. Causa: {cause}',
  },
  'web.cannotStart': {
    en: 'The browser {program} did not start: {cause}',
    zh: '浏览器 {program} 未能启动：{cause}',
    es: 'El navegador {program} no se inició: {cause}',
  },
  'web.browserFailed': {
    en: 'The browser failed: {cause}',
    zh: '浏览器出错：{cause}',
    es: 'El navegador falló: {cause}',
  },
  'web.noSource': {
    en: 'Give a url, or the document_id of a page that was read in this turn.',
    zh: '请提供 url，或本轮已读网页的 document_id。',
    es: 'Indica una url o el document_id de una página leída en este turno.',
  },
} satisfies Catalog;
