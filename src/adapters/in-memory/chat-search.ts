import { buildSearchExcerpt, foldSearchText, normalizeSearchTerm } from '../../domain/chat/search-term';
import type { ChatSummary } from '../../domain/chat/summary';
import type { ChatFilter } from '../../ports/chat-index';

export type SearchableChat<TurnData> = Readonly<{ summary: ChatSummary; turns: readonly TurnData[] }>;

/** Returns the summaries of the `chats` that pass the filter, newest first. */
export const searchChats = <TurnData extends Readonly<{ id: string }>>(
  chats: readonly SearchableChat<TurnData>[],
  { search, workspaceUri, updatedBefore = Infinity, limit }: ChatFilter,
  getSearchText: (turn: TurnData) => string,
): ChatSummary[] => {
  const term = normalizeSearchTerm(search);
  const matchChat = ({ summary, turns }: SearchableChat<TurnData>): ChatSummary[] => {
    const turn =
      term === '' ? undefined : turns.find((candidate) => foldSearchText(getSearchText(candidate)).includes(term));
    if (turn)
      return [{ ...summary, match: { turnId: turn.id, excerpt: buildSearchExcerpt(getSearchText(turn), term) } }];
    return foldSearchText(summary.title).includes(term) ? [summary] : [];
  };
  return chats
    .flatMap(matchChat)
    .filter((chat) => chat.updatedAt < updatedBefore && chat.workspaceUri === (workspaceUri ?? chat.workspaceUri))
    .sort((a, b) => b.updatedAt - a.updatedAt)
    .slice(0, limit);
};
