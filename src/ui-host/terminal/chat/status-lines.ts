import { truncateToWidth } from '@earendil-works/pi-tui';
import { computeChatUsage } from '../../../domain/chat/chat-usage';
import type { Chat } from '../../../domain/chat/chat';
import type { Settings } from '../../../domain/settings/settings';
import { takeEnd } from '../../../domain/text/truncate';
import { formatUsageCost } from '../../../domain/usage/format-cost';
import { describeFailure, formatSingleLine } from '../shared/output';
import type { ChatContext } from './context';
import { styles } from './style';

export const spinnerIntervalMs = 120;

const spinnerFrames = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const maxReasoningLength = 200;

/** The line above the editor while a turn runs: what it waits for, or the end of its reasoning. */
export const renderActivity = ({ state, translate }: ChatContext, width: number): string => {
  const turn = state.getLastTurn();
  const step = turn?.steps.at(-1);
  const isReasoning = step?.type === 'round' && step.text === '' && step.calls.length === 0;
  const reasoning = isReasoning ? takeEnd(step.reasoning.trimEnd(), maxReasoningLength).split('\n').at(-1) : undefined;
  const frame = spinnerFrames.charAt(Math.floor(performance.now() / spinnerIntervalMs) % spinnerFrames.length);
  const activity = describeFailure(translate, turn?.activity ?? { kind: 'chat.workingNow' });
  return truncateToWidth(
    `${styles.cyan(frame)} ${activity} ${styles.dim(formatSingleLine(reasoning ?? ''))}`,
    width,
    '…',
  );
};

const formatChatCost = (chat: Chat, { usageCostCurrency }: Settings, language: string): string | undefined =>
  formatUsageCost(computeChatUsage(chat), usageCostCurrency, (value, options) =>
    value.toLocaleString(language, options),
  );

/** The line below the editor. */
export const renderFooter = (
  { application, state, translate, usesWorktree }: ChatContext,
  settings: Settings,
  isBusy: boolean,
  width: number,
): string => {
  const { dim, yellow, cyan } = styles;
  const chat = state.getChat();
  const cost = chat && formatChatCost(chat, settings, application.translator.getLanguage());
  const parts = [
    dim(formatSingleLine(settings.model)),
    (settings.permissionMode === 'full-access' ? yellow : dim)(settings.permissionMode),
    state.isPlanMode() && cyan(translate({ kind: 'composer.planMode' })),
    (chat ? chat.usesWorktree : usesWorktree) && cyan(`${translate({ kind: 'worktree.title' })} (/apply)`),
    !settings.historyEnabled && yellow(translate({ kind: 'call.incognitoChat' })),
    cost && dim(cost),
    dim(translate({ kind: isBusy ? 'terminal.chat.busyHint' : 'terminal.chat.idleHint' })),
  ];
  return truncateToWidth(`  ${parts.filter(Boolean).join(dim(' · '))}`, width, '…');
};
