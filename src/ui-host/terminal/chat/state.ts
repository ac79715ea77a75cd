import type { Chat } from '../../../domain/chat/chat';
import { countResumes } from '../../../domain/turn/resume';
import type { Turn } from '../../../domain/turn/turn';
import { replaceControlCharacters } from '../shared/output';
import { styles, wrapText, type Style } from './style';
import type { LocalEntry, TranscriptEntry } from './transcript';

/** A resumed chat shows this many of its turns. */
const maxResumedTurnCount = 20;

/** What the screen shows. */
export type ChatState = Readonly<{
  listEntries(): readonly TranscriptEntry[];
  addEntry(entry: LocalEntry): void;
  addText(text: string, style?: Style): void;
  /** Null until the first message of a new chat is sent. */
  getChatId(): string | null;
  getChat(): Chat | undefined;
  getLastTurn(): Turn | undefined;
  selectChat(chatId: string | null): void;
  /** Ignores any chat but the selected one. */
  updateChat(chat: Chat): void;
  isPlanMode(): boolean;
  setNewChatPlanMode(isPlanMode: boolean): void;
}>;

/** `onChange` is called after every change. */
export const createChatState = (onChange: () => void): ChatState => {
  let chatId: string | null = null;
  let chat: Chat | undefined;
  let isNewChatInPlanMode = false;
  /** In the order of their appearance. An entry stays when another chat is opened, as in any terminal. */
  const entries: TranscriptEntry[] = [];
  let visibleTurnsById = new Map<string, Turn>();

  const updateChat = (nextChat: Chat): void => {
    if (nextChat.id !== chatId) return;
    chat = nextChat;
    for (const turn of nextChat.turns.slice(-maxResumedTurnCount)) {
      const previousTurn = visibleTurnsById.get(turn.id);
      if (previousTurn === turn) continue;
      const index = previousTurn ? entries.lastIndexOf(previousTurn) : -1;
      visibleTurnsById.set(turn.id, turn);
      // A continued turn moves to the end, or it would stream above the messages that were added since it stopped.
      const isContinued = previousTurn && countResumes(turn) > countResumes(previousTurn);
      if (isContinued) entries.splice(index, 1);
      entries[index < 0 || isContinued ? entries.length : index] = turn;
    }
    onChange();
  };

  const addEntry = (entry: LocalEntry): void => {
    entries.push(entry);
    onChange();
  };

  return {
    updateChat,
    addEntry,
    addText: (text: string, style: Style = styles.plain): void =>
      addEntry({ render: (width) => wrapText(replaceControlCharacters(text), width, '  ', style) }),
    listEntries: (): readonly TranscriptEntry[] => entries,
    getChatId: () => chatId,
    getChat: () => chat,
    getLastTurn: () => chat?.turns.at(-1),
    selectChat(nextChatId: string | null): void {
      [chatId, chat, visibleTurnsById] = [nextChatId, undefined, new Map<string, Turn>()];
      onChange();
    },
    isPlanMode: (): boolean => (chat ? chat.planMode === true : isNewChatInPlanMode),
    setNewChatPlanMode(isPlanMode: boolean): void {
      isNewChatInPlanMode = isPlanMode;
      onChange();
    },
  };
};
