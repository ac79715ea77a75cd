import type { Catalog } from '../language';

export const settings = {
  'settings.urlInvalid': {
    en: 'That is not a web address. Enter one like https://api.deepseek.com.',
    zh: '这不是有效的网址，请按 https://api.deepseek.com 的格式输入。',
    es: 'No es una dirección web. Escribe una como https://api.deepseek.com.',
  },
  'settings.urlInsecure': {
    en: 'Use https. Plain http would expose your key and code, so it is allowed only for this computer (localhost).',
    zh: '请使用 https。http 会暴露密钥和代码，因此仅限本机（localhost）使用。',
    es: 'Usa https. Con http tu clave y tu código quedarían expuestos, así que solo se admite para este equipo (localhost).',
  },
  'settings.urlExtras': {
    en: 'The base URL cannot hold a user name, a password, a query (?) or a fragment (#).',
    zh: '基础 URL 不能包含用户名、密码、查询参数（?）或片段（#）。',
    es: 'La URL base no puede incluir usuario, contraseña, consulta (?) ni fragmento (#).',
  },
  'settings.fileEncoding': {
    en: '{file} is not UTF-8 text; it may have been saved as UTF-16 or GBK. Open it and save it as UTF-8.',
    zh: '{file} 不是 UTF-8 文本，可能被保存成了 UTF-16 或 GBK。请打开并以 UTF-8 重新保存。',
    es: '{file} no es texto UTF-8; puede que se guardara como UTF-16 o GBK. Ábrelo y guárdalo como UTF-8.',
  },
  'settings.fileTooDeep': {
    en: '{file}, line {line}: nested more than {limit} levels deep.',
    zh: '{file} 第 {line} 行：嵌套超过 {limit} 层。',
    es: '{file}, línea {line}: hay más de {limit} niveles de anidación.',
  },
  'settings.fileSyntax': {
    en: '{file}, line {line}: {problem, select, CommaExpected {a comma is missing before this} ColonExpected {a colon is missing} ValueExpected {a value is missing} PropertyNameExpected {a name in double quotes is missing} CloseBraceExpected {the closing brace is missing} UnexpectedEndOfString {a closing quote is missing} InvalidEscapeCharacter {a backslash must be doubled} InvalidSymbol {unexpected text; check the quotes and punctuation} other {this is not valid JSON}}.',
    zh: '{file} 第 {line} 行：{problem, select, CommaExpected {前面缺少逗号} ColonExpected {缺少冒号} ValueExpected {缺少值} PropertyNameExpected {缺少用双引号括起的名称} CloseBraceExpected {缺少右花括号} UnexpectedEndOfString {缺少结束引号} InvalidEscapeCharacter {反斜杠需要写两次} InvalidSymbol {有无法识别的内容，请检查引号和标点是否为半角} other {不是有效的 JSON}}。',
    es: '{file}, línea {line}: {problem, select, CommaExpected {falta una coma antes} ColonExpected {faltan los dos puntos} ValueExpected {falta un valor} PropertyNameExpected {falta un nombre entre comillas dobles} CloseBraceExpected {falta la llave de cierre} UnexpectedEndOfString {faltan las comillas de cierre} InvalidEscapeCharacter {la barra invertida debe ir doble} InvalidSymbol {texto inesperado; revisa las comillas y la puntuación} other {no es JSON válido}}.',
  },
  'settings.fileNotObject': {
    en: '{file}, line {line}: the file is empty or does not hold a JSON object.',
    zh: '{file} 第 {line} 行：文件为空，或内容不是 JSON 对象。',
    es: '{file}, línea {line}: el archivo está vacío o no contiene un objeto JSON.',
  },
  'settings.fileBaseUrl': {
    en: '{file}, line {line}: baseUrl must be an https address (http only for localhost), with no password, query or fragment.',
    zh: '{file} 第 {line} 行：baseUrl 必须是 https 地址（仅 localhost 可用 http），且不能包含密码、查询参数或片段。',
    es: '{file}, línea {line}: baseUrl debe ser una dirección https (http solo para localhost), sin contraseña, consulta ni fragmento.',
  },
  'settings.fileUnreadable': {
    en: '{file} cannot be read: {cause}',
    zh: '无法读取 {file}：{cause}',
    es: 'No se puede leer {file}: {cause}',
  },
  'settings.fileTooLarge': {
    en: '{file} is over {limit} MiB, too large for a settings file.',
    zh: '{file} 超过 {limit} MiB，不能作为设置文件。',
    es: '{file} supera {limit} MiB, demasiado para un archivo de configuración.',
  },
  'settings.notSaved': {
    en: 'The settings could not be saved to {path}: {cause}',
    zh: '无法将设置保存到 {path}：{cause}',
    es: 'No se pudo guardar la configuración en {path}: {cause}',
  },
  'settings.badValue': {
    en: 'That is not a value that {key} can take.',
    zh: '该值不适用于 {key}。',
    es: 'Ese valor no es válido para {key}.',
  },
  'settings.openFile': { en: 'Open file', zh: '打开文件', es: 'Abrir archivo' },
  'settings.checkAgain': { en: 'Check again', zh: '重新检查', es: 'Volver a comprobar' },
  'settings.reset': { en: 'Reset', zh: '重置', es: 'Restablecer' },
  'settings.resetQuestion': {
    en: 'Reset the settings file that cannot be read?',
    zh: '要重置无法读取的设置文件吗？',
    es: '¿Restablecer el archivo de configuración que no se puede leer?',
  },
  'settings.resetDetail': {
    en: 'It is kept as a backup, and its settings take their defaults. If it held the base URL, messages will go to api.deepseek.com; if it turned history off, chats will be saved again.',
    zh: '原文件会保留为备份，其中的设置将恢复默认值。如果其中设有基础 URL，消息将改发到 api.deepseek.com；如果其中关闭了历史记录，之后会重新保存对话。',
    es: 'Se conserva como copia y sus ajustes vuelven a los valores predeterminados. Si contenía la URL base, los mensajes irán a api.deepseek.com; si desactivaba el historial, los chats volverán a guardarse.',
  },
  'settings.resetDone': {
    en: 'The settings were reset. The old file is now {path}.',
    zh: '设置已重置，原文件已备份为 {path}。',
    es: 'Se restableció la configuración. El archivo anterior es ahora {path}.',
  },
  'settings.folderUnusable': {
    en: '{path} cannot be used as the data folder: {cause}',
    zh: '无法将 {path} 用作数据文件夹：{cause}',
    es: 'No se puede usar {path} como carpeta de datos: {cause}',
  },
  'settings.folderRelative': {
    en: 'Enter a full path, or one that starts with ~.',
    zh: '请输入完整路径，或以 ~ 开头的路径。',
    es: 'Escribe una ruta completa o que empiece por ~.',
  },
  'settings.dataFolder': { en: 'Data folder', zh: '数据文件夹', es: 'Carpeta de datos' },
  'settings.keyEmpty': {
    en: 'Paste your API key first.',
    zh: '请先粘贴 API 密钥。',
    es: 'Pega primero tu clave de API.',
  },
  'settings.keyCharacters': {
    en: 'An API key has no spaces and only ASCII characters. Copy it again, with nothing around it.',
    zh: 'API 密钥只含 ASCII 字符且没有空格。请重新复制，不要带上多余内容。',
    es: 'Una clave de API no lleva espacios y solo tiene caracteres ASCII. Cópiala otra vez, sin nada alrededor.',
  },
  'settings.keyNoBalance': {
    en: 'The key is valid and saved, but the account has no balance. Top it up before you send a message.',
    zh: '密钥有效并已保存，但账户余额不足。请先充值再发送消息。',
    es: 'La clave es válida y se guardó, pero la cuenta no tiene saldo. Recárgala antes de enviar un mensaje.',
  },
  'settings.removeKey': { en: 'Remove', zh: '移除', es: 'Quitar' },
  'settings.removeKeyQuestion': {
    en: 'Remove the API key for {origin}?',
    zh: '要移除 {origin} 的 API 密钥吗？',
    es: '¿Quitar la clave de API de {origin}?',
  },
  'settings.testTimedOut': {
    en: 'The host did not answer within {seconds} seconds.',
    zh: '服务器在 {seconds} 秒内没有响应。',
    es: 'El servidor no respondió en {seconds} segundos.',
  },
} satisfies Catalog;
