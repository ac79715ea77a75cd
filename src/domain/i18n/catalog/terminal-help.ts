import type { Catalog } from './types';

export const terminalHelpMessages = {
  'terminal.help.usage': { en: 'Usage:', zh: '用法：', es: 'Uso:' },
  'terminal.help.commands': { en: 'Commands:', zh: '命令：', es: 'Comandos:' },
  'terminal.help.options': { en: 'Options:', zh: '选项：', es: 'Opciones:' },
  'terminal.help.environment': { en: 'Environment:', zh: '环境变量：', es: 'Entorno:' },
  'terminal.help.chat': {
    en: 'Chat with the agent in this directory',
    zh: '在当前目录与智能体对话',
    es: 'Conversa con el agente en este directorio',
  },
  'terminal.help.print': {
    en: 'Run one turn and print its result;\npiped input is attached',
    zh: '运行一轮并输出结果；\n管道输入会作为附件',
    es: 'Ejecuta un turno e imprime el resultado;\nla entrada por tubería se adjunta',
  },
  'terminal.help.history': {
    en: 'List or search this directory’s chats',
    zh: '列出或搜索当前目录的对话',
    es: 'Lista o busca los chats de este directorio',
  },
  'terminal.help.revert': {
    en: 'Revert the last turn that changed files here',
    zh: '还原当前目录中最近一轮的文件更改',
    es: 'Revierte el último turno que cambió archivos',
  },
  'terminal.help.acp': {
    en: 'Serve an editor over the Agent Client Protocol',
    zh: '通过 Agent Client Protocol 接入编辑器',
    es: 'Atiende a un editor por Agent Client Protocol',
  },
  'terminal.help.login': {
    en: 'Store an API key in the system’s keyring',
    zh: '将 API 密钥存入系统密钥环',
    es: 'Guarda una clave de API en el llavero',
  },
  'terminal.help.logout': {
    en: 'Remove the stored API key',
    zh: '删除已保存的 API 密钥',
    es: 'Elimina la clave de API guardada',
  },
  'terminal.help.outputFormat': {
    en: 'text (default), json or stream-json',
    zh: 'text（默认）、json 或 stream-json',
    es: 'text (predeterminado), json o stream-json',
  },
  'terminal.help.permissionMode': {
    en: 'default, auto-approve or full-access; with -p,\na call that needs a confirmation is refused',
    zh: 'default、auto-approve 或 full-access；\n使用 -p 时，需要确认的调用会被拒绝',
    es: 'default, auto-approve o full-access; con -p\nse rechaza lo que necesite confirmación',
  },
  'terminal.help.plan': {
    en: 'Plan only: read, and change nothing',
    zh: '仅制定计划：只读取，不做更改',
    es: 'Solo planifica: lee y no cambia nada',
  },
  'terminal.help.model': {
    en: 'The model, such as deepseek-v4-pro',
    zh: '模型，例如 deepseek-v4-pro',
    es: 'El modelo, como deepseek-v4-pro',
  },
  'terminal.help.baseUrl': {
    en: 'The API’s address; login also saves it',
    zh: 'API 地址；login 还会保存该地址',
    es: 'La dirección de la API; login la guarda',
  },
  'terminal.help.continue': {
    en: 'Continue this directory’s latest chat',
    zh: '继续当前目录最近的对话',
    es: 'Continúa el último chat de este directorio',
  },
  'terminal.help.resume': {
    en: 'Use the chat whose id starts with ID',
    zh: '使用 id 以 ID 开头的对话',
    es: 'Usa el chat cuyo id empieza por ID',
  },
  'terminal.help.maxCost': {
    en: 'The spending limit of a turn, in the\ncurrency of your settings (default: USD)',
    zh: '每轮的费用上限，\n使用设置中的货币（默认为美元）',
    es: 'El límite de gasto de un turno, en la\nmoneda de tus ajustes (por defecto, USD)',
  },
  'terminal.help.dataDirectory': {
    en: 'The folder for settings and history',
    zh: '存放设置和历史记录的文件夹',
    es: 'La carpeta de ajustes e historial',
  },
  'terminal.help.all': {
    en: 'history: the chats of every directory',
    zh: 'history：所有目录的对话',
    es: 'history: los chats de todos los directorios',
  },
  'terminal.help.yes': {
    en: 'revert, worktree discard: do not ask',
    zh: 'revert、worktree discard：不询问',
    es: 'revert, worktree discard: no pregunta',
  },
  'terminal.help.redo': {
    en: 'revert: take back the last revert',
    zh: 'revert：撤销上一次还原',
    es: 'revert: deshace la última reversión',
  },
  'terminal.help.help': { en: 'Show this help', zh: '显示此帮助', es: 'Muestra esta ayuda' },
  'terminal.help.version': { en: 'Show the version', zh: '显示版本', es: 'Muestra la versión' },
  'terminal.help.key': {
    en: 'The API key, used instead of the stored one',
    zh: 'API 密钥，优先于已保存的密钥',
    es: 'La clave de API; prevalece sobre la guardada',
  },
  'terminal.help.proxy': {
    en: 'A proxy, and the hosts that bypass it',
    zh: '代理，以及不经过代理的主机',
    es: 'Un proxy y los hosts que lo omiten',
  },
  'terminal.help.noColor': { en: 'Turns colours off', zh: '关闭颜色', es: 'Desactiva los colores' },
  'terminal.help.exitCodes': {
    en: 'Exit codes: 0 done, 1 failed, 2 bad usage, 130 interrupted',
    zh: '退出码：0 完成，1 失败，2 用法错误，130 已中断',
    es: 'Códigos de salida: 0 hecho, 1 fallo, 2 uso incorrecto, 130 interrumpido',
  },
} satisfies Catalog;
