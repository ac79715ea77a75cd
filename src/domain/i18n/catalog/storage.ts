import type { Catalog } from './types';

export const storageMessages = {
  'storage.notFound': {
    en: 'This chat is no longer in the history.',
    zh: '历史记录中已没有此对话。',
    es: 'Este chat ya no está en el historial.',
  },
  'storage.busy': {
    en: 'Another window or terminal is working on this chat. Wait for it to finish, or stop it there.',
    zh: '另一个窗口或终端正在处理此对话。请等待其完成，或在那里停止。',
    es: 'Otra ventana o terminal está trabajando en este chat. Espera a que termine o detenlo allí.',
  },
  'storage.locked': {
    en: 'Another window has been holding {path} for too long. Try again in a moment.',
    zh: '另一个窗口占用 {path} 的时间过长，请稍后重试。',
    es: 'Otra ventana lleva demasiado tiempo ocupando {path}. Vuelve a intentarlo en un momento.',
  },
  'storage.waitCancelled': {
    en: 'Cancelled while waiting for another chat.',
    zh: '在等待其他对话时已取消。',
    es: 'Cancelado mientras se esperaba a otro chat.',
  },
  'storage.diskFull': {
    en: 'The disk that holds {path} is full. Free some space.',
    zh: '{path} 所在的磁盘已满，请释放一些空间。',
    es: 'El disco que contiene {path} está lleno. Libera espacio.',
  },
  'storage.denied': {
    en: 'The folder {path} is read-only or cannot be accessed ({cause}). Fix its permissions, or choose another data folder in Settings.',
    zh: '文件夹 {path} 为只读或无法访问（{cause}）。请修改其权限，或在设置中选择其他数据文件夹。',
    es: 'La carpeta {path} es de solo lectura o no es accesible ({cause}). Corrige sus permisos o elige otra carpeta de datos en Ajustes.',
  },
  'storage.failed': {
    en: 'The folder {path} cannot be used: {cause}',
    zh: '无法使用文件夹 {path}：{cause}',
    es: 'No se puede usar la carpeta {path}: {cause}',
  },
  'storage.damaged': {
    en: 'Part of this chat could not be read ({files}). The rest is shown, and nothing was deleted from {path}.',
    zh: '此对话的部分内容无法读取（{files}）。其余内容已显示，{path} 中的文件均未删除。',
    es: 'No se pudo leer parte de este chat ({files}). Se muestra el resto y no se ha borrado nada de {path}.',
  },
  'storage.unknownVersion': {
    en: 'This chat was saved in a format that this version does not know ({files}). What can be read is shown, and nothing was deleted from {path}.',
    zh: '此对话的保存格式不被当前版本识别（{files}）。可读取的内容已显示，{path} 中的文件均未删除。',
    es: 'Este chat se guardó en un formato que esta versión no conoce ({files}). Se muestra lo que se puede leer y no se ha borrado nada de {path}.',
  },
  'storage.oversized': {
    en: 'A file of this chat is larger than its format allows ({files}). What can be read is shown, and nothing was deleted from {path}.',
    zh: '此对话的某个文件超出了格式允许的大小（{files}）。可读取的内容已显示，{path} 中的文件均未删除。',
    es: 'Un archivo de este chat supera el tamaño que admite su formato ({files}). Se muestra lo que se puede leer y no se ha borrado nada de {path}.',
  },
  'storage.draftDamaged': {
    en: 'The saved draft in {path} cannot be read. It will be set aside when you type a new one.',
    zh: '无法读取 {path} 中保存的草稿。输入新内容时，它会被另行保留。',
    es: 'No se puede leer el borrador guardado en {path}. Se apartará cuando escribas uno nuevo.',
  },
  'storage.imageMissing': {
    en: 'This image is no longer in the data folder.',
    zh: '数据文件夹中已没有这张图片。',
    es: 'Esta imagen ya no está en la carpeta de datos.',
  },
  'storage.conflicts': {
    en: '{count, plural, one {# item} other {# items}} from an earlier version could not be read or would have replaced something. Nothing was deleted: {paths}. The log has the full list.',
    zh: '旧版本的 {count} 个项目无法读取，或会覆盖现有内容，因此均保留在原处：{paths}。完整列表见日志。',
    es: '{count, plural, one {# elemento de una versión anterior no se pudo leer o habría} other {# elementos de una versión anterior no se pudieron leer o habrían}} reemplazado algo. No se ha borrado nada: {paths}. La lista completa está en el registro.',
  },
  'storage.migrationFailed': {
    en: 'Data from an earlier version has not all been moved yet, and will be tried again at the next start. {cause}',
    zh: '旧版本的数据尚未全部迁移，下次启动时将重试。{cause}',
    es: 'Aún no se han movido todos los datos de una versión anterior; se reintentará en el próximo inicio. {cause}',
  },
  'storage.storedError': { en: '{text}', zh: '{text}', es: '{text}' },
  'storage.compacted': {
    en: 'Earlier messages were summarised here.',
    zh: '此处对较早的消息进行了总结。',
    es: 'Aquí se resumieron los mensajes anteriores.',
  },
} satisfies Catalog;
