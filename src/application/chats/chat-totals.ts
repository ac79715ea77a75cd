import type { Chat } from '../../domain/chat/chat';
import { computeChatTotals, type ChatTotals } from '../../domain/chat/chat-page';
import type { Usage } from '../../domain/usage/usage';

// A page is built many times a second while a reply streams, but its totals change only with `inputs`.
const totalsByLastUsage = new WeakMap<Usage, Readonly<{ inputs: readonly unknown[]; totals: ChatTotals }>>();

export const getChatTotals = (chat: Chat): ChatTotals => {
  const inputs = [chat.replacedTurns, ...chat.turns.map(({ usage }) => usage)];
  const lastUsage = chat.turns.at(-1)?.usage ?? [];
  const cached = totalsByLastUsage.get(lastUsage);
  if (cached && inputs.every((input, index) => input === cached.inputs[index])) return cached.totals;
  const totals = computeChatTotals(chat);
  totalsByLastUsage.set(lastUsage, { inputs, totals });
  return totals;
};
