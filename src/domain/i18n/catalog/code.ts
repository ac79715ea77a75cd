import type { Catalog } from './types';

export const codeMessages = {
  'tool.read_func': { en: 'Read symbols', zh: '读取符号', es: 'Leer símbolos' },
  'tool.use_symbol': { en: 'Find or rename symbol', zh: '查找或重命名符号', es: 'Buscar o renombrar símbolo' },
  'tool.get_diagnostics': { en: 'Check for problems', zh: '检查问题', es: 'Buscar problemas' },
  'code.serverFailed': {
    en: 'The language server gave no answer: {cause}',
    zh: '语言服务器没有给出结果：{cause}',
    es: 'El servidor de lenguaje no ha respondido: {cause}',
  },
  'code.stopped': {
    en: 'The turn was stopped before the server answered.',
    zh: '服务器尚未响应，本轮已停止。',
    es: 'El turno se detuvo antes de que respondiera el servidor.',
  },
  'code.noAnswer': {
    en: 'No language server reported on {path}, so it may still have errors. Run the build or the linter to check.',
    zh: '没有语言服务器报告 {path} 的结果，其中可能仍有错误。请运行构建或 linter 检查。',
    es: 'Ningún servidor de lenguaje ha informado sobre {path}, así que puede tener errores. Ejecuta la compilación o el linter.',
  },
  'code.noSymbols': {
    en: 'No symbols were found in {path}. Use read_file.',
    zh: '未在 {path} 中找到符号，请改用 read_file。',
    es: 'No se han encontrado símbolos en {path}. Usa read_file.',
  },
  'code.notOnLine': {
    en: '"{symbol}" is not on line {line} of {path}. Read the file for the right line.',
    zh: '{path} 的第 {line} 行没有“{symbol}”。请读取文件确认行号。',
    es: '«{symbol}» no está en la línea {line} de {path}. Lee el archivo para ver la línea correcta.',
  },
  'code.nothingFound': {
    en: 'No language server knows "{symbol}" here. Use search_content.',
    zh: '没有语言服务器能识别此处的“{symbol}”，请改用 search_content。',
    es: 'Ningún servidor de lenguaje conoce «{symbol}» aquí. Usa search_content.',
  },
  'code.renameGuarded': {
    en: 'A rename must start from an ordinary file in the workspace.',
    zh: '重命名必须从工作区内的普通文件发起。',
    es: 'Un cambio de nombre debe partir de un archivo normal del área de trabajo.',
  },
  'code.renameStale': {
    en: 'The language server has not caught up with {path}, so nothing was renamed. Try again.',
    zh: '语言服务器尚未同步 {path} 的最新内容，未执行重命名。请重试。',
    es: 'El servidor de lenguaje aún no ha visto los cambios de {path} y no se ha renombrado nada. Inténtalo de nuevo.',
  },
  'evidence.title': { en: 'Checks by the editor', zh: '编辑器的检查结果', es: 'Comprobaciones del editor' },
  'evidence.newErrors': {
    en: '{count, plural, one {# new error} other {# new errors}}',
    zh: '新增 {count} 个错误',
    es: '{count, plural, one {# error nuevo} other {# errores nuevos}}',
  },
  'evidence.noNewErrors': {
    en: 'No new errors in {count, plural, one {# edited file} other {# edited files}}{dependents, plural, =0 {} one { and # file that uses the changed code} other { and # files that use the changed code}}',
    zh: '{count} 个已修改的文件{dependents, plural, =0 {} other {及 # 个引用了改动代码的文件}}没有新增错误',
    es: 'Sin errores nuevos en {count, plural, one {# archivo editado} other {# archivos editados}}{dependents, plural, =0 {} one { y # que usa el código cambiado} other { y # que usan el código cambiado}}',
  },
  'evidence.noNewErrorsInDependents': {
    en: 'No new errors in {count, plural, one {# file that uses} other {# files that use}} the changed code',
    zh: '{count} 个引用了改动代码的文件没有新增错误',
    es: 'Sin errores nuevos en {count, plural, one {# archivo que usa} other {# archivos que usan}} el código cambiado',
  },
  'evidence.provisional': {
    en: 'as reported so far; a slower checker may find more',
    zh: '仅为目前的报告，较慢的检查器可能还会发现错误',
    es: 'según lo informado hasta ahora; un analizador más lento puede encontrar más',
  },
  'evidence.unknownDependents': {
    en: 'Other files that use the changed code may not have been checked',
    zh: '引用了改动代码的其他文件可能未经检查',
    es: 'Puede haber otros archivos sin comprobar que usan el código cambiado',
  },
  'evidence.uncheckedCommandFiles': {
    en: '{count, plural, one {# file changed by a command was} other {# files changed by commands were}} not checked for errors',
    zh: '命令修改的 {count} 个文件未经错误检查',
    es: '{count, plural, one {# archivo cambiado por un comando} other {# archivos cambiados por comandos}} sin comprobar',
  },
  'evidence.outdated': {
    en: 'outdated: files changed afterwards',
    zh: '已过时：之后文件有改动',
    es: 'desactualizado: hubo cambios después',
  },
  'evidence.changedFiles': { en: 'changed files', zh: '修改了文件', es: 'cambió archivos' },
  'evidence.failedStage': { en: 'a stage failed', zh: '管道中有一步失败', es: 'falló una etapa' },
  'evidence.closedPipe': {
    en: 'a stage was ended by a closed pipe',
    zh: '有一步因管道关闭而提前结束',
    es: 'una etapa terminó al cerrarse la tubería',
  },
  'evidence.earlierFailure': {
    en: 'an earlier command exited with an error',
    zh: '前面有命令以非零状态退出',
    es: 'un comando anterior terminó con error',
  },
  'evidence.unknownStages': {
    en: 'earlier stages are unknown',
    zh: '管道前几步的结果未知',
    es: 'se desconocen las etapas anteriores',
  },
  'evidence.stopped': { en: 'stopped by you', zh: '已被你停止', es: 'detenido por ti' },
  'evidence.timedOut': { en: 'timed out', zh: '已超时', es: 'se agotó el tiempo' },
  'evidence.shutDown': {
    en: 'cut off when the editor or terminal closed',
    zh: '因编辑器或终端关闭而中断',
    es: 'interrumpido al cerrarse el editor o la terminal',
  },
  'evidence.unchecked': {
    en: '{count, plural, one {# file was} other {# files were}} not checked for errors',
    zh: '{count} 个文件未经错误检查',
    es: '{count, plural, one {# archivo} other {# archivos}} sin comprobar',
  },
  'evidence.exit': { en: 'exit {code}', zh: '退出码 {code}', es: 'código {code}' },
  'evidence.noExit': { en: 'did not finish', zh: '未完成', es: 'no terminó' },
  'evidence.noCommands': {
    en: 'No command was run after the last edit',
    zh: '最后一次修改后没有运行命令',
    es: 'No se ejecutó ningún comando tras la última edición',
  },
} satisfies Catalog;
