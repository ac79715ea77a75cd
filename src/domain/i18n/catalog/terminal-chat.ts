import type { Catalog } from './types';

export const terminalChatMessages = {
  'terminal.chat.idleHint': { en: '/help for commands', zh: '/help 查看命令', es: '/help para ver los comandos' },
  'terminal.chat.busyHint': {
    en: 'Esc stops, Enter guides',
    zh: 'Esc 停止，Enter 引导',
    es: 'Esc detiene, Intro guía',
  },
  'terminal.chat.keys': {
    en: 'Enter sends, or guides a running turn. Ctrl+J adds a line.\n@ attaches a file. Esc stops the turn. Ctrl+C or Ctrl+D exits.',
    zh: 'Enter 发送，或引导正在运行的一轮。Ctrl+J 换行。\n@ 附加文件。Esc 停止本轮。Ctrl+C 或 Ctrl+D 退出。',
    es: 'Intro envía, o guía el turno en curso. Ctrl+J añade una línea.\n@ adjunta un archivo. Esc detiene el turno. Ctrl+C o Ctrl+D sale.',
  },
  'terminal.chat.resumeHint': {
    en: 'To go on: deepseek-agent --resume {id}',
    zh: '继续此对话：deepseek-agent --resume {id}',
    es: 'Para seguir: deepseek-agent --resume {id}',
  },
  'terminal.chat.allowQuestion': { en: 'Allow this? {call}', zh: '允许此操作吗？{call}', es: '¿Permitirlo? {call}' },
  'terminal.chat.reasonHint': {
    en: 'Enter picks. Or type what the agent should do instead.',
    zh: '按 Enter 选择，或输入希望智能体改做什么。',
    es: 'Intro elige. O escribe qué debe hacer el agente en su lugar.',
  },
  'terminal.chat.answerHint': {
    en: 'Enter picks. Or type your own answer.',
    zh: '按 Enter 选择，或输入你自己的回答。',
    es: 'Intro elige. O escribe tu propia respuesta.',
  },
  'terminal.chat.pickChoice': {
    en: 'Type the number of a choice, or press Esc.',
    zh: '请输入选项的编号，或按 Esc。',
    es: 'Escribe el número de una opción o pulsa Esc.',
  },
  'terminal.chat.noArgument': {
    en: '/{name} takes no argument.',
    zh: '/{name} 不接受参数。',
    es: '/{name} no admite argumentos.',
  },
  'terminal.chat.directory': { en: 'In {path}', zh: '位于 {path}', es: 'En {path}' },
  'terminal.chat.moreLines': {
    en: '{count, plural, one {# more line} other {# more lines}}; see /diff',
    zh: '还有 {count} 行；可用 /diff 查看',
    es: '{count, plural, one {# línea más} other {# líneas más}}; consulta /diff',
  },
  'terminal.chat.helpResume': { en: 'Open an earlier chat', zh: '打开之前的对话', es: 'Abre un chat anterior' },
  'terminal.chat.helpContinue': {
    en: 'Continue a stopped or failed turn',
    zh: '继续已停止或失败的一轮',
    es: 'Continúa un turno detenido o fallido',
  },
  'terminal.chat.helpPlan': {
    en: 'Turn plan mode on or off',
    zh: '开启或关闭计划模式',
    es: 'Activa o desactiva el modo de planificación',
  },
  'terminal.chat.helpMode': {
    en: 'Change the permission mode until you exit',
    zh: '更改权限模式（退出前有效）',
    es: 'Cambia el modo de permisos hasta que salgas',
  },
  'terminal.chat.helpModel': {
    en: 'Change the model until you exit',
    zh: '更改模型（退出前有效）',
    es: 'Cambia el modelo hasta que salgas',
  },
  'terminal.chat.helpDiff': {
    en: 'Show the last turn’s changes',
    zh: '显示上一轮的更改',
    es: 'Muestra los cambios del último turno',
  },
  'terminal.chat.helpRevert': {
    en: 'Revert the last turn’s changes',
    zh: '还原上一轮的更改',
    es: 'Revierte los cambios del último turno',
  },
  'terminal.chat.helpRedo': {
    en: 'Take back the last revert',
    zh: '撤销上一次还原',
    es: 'Deshace la última reversión',
  },
  'terminal.chat.helpApply': {
    en: 'Apply the worktree’s changes to your files',
    zh: '将工作树的更改应用到你的文件',
    es: 'Aplica los cambios del árbol de trabajo a tus archivos',
  },
  'terminal.chat.applied': {
    en: 'Applied {count, plural, one {# file} other {# files}}. To undo it: deepseek-agent worktree revert {id}',
    zh: '已应用 {count} 个文件。如需撤销：deepseek-agent worktree revert {id}',
    es: '{count, plural, one {Se aplicó # archivo} other {Se aplicaron # archivos}}. Para deshacerlo: deepseek-agent worktree revert {id}',
  },
  'terminal.chat.helpExit': { en: 'Exit', zh: '退出', es: 'Sale' },
} satisfies Catalog;
