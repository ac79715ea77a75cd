import { untrack } from 'svelte';
import type { MentionSuggestion } from '../../src/domain/draft/mention';
import {
  emptyDraft,
  getBaseName,
  hasImageExtension,
  isEmptyDraft,
  setDraftReferences,
  type Draft,
  type Reference,
} from '../../src/domain/draft/draft';
import { listMentionedImagePaths, listRecalledReferences } from '../../src/domain/draft/mentioned-references';
import { parseSlashCommand, type SlashCommandName } from '../../src/domain/draft/slash-command';
import { sendRequest, getOpenChat, view } from '../shared/host.svelte';
import { DraftEditor } from './draft-editor.svelte';
import { getComposerFailure, setComposerFailure, unwrapOrShowFailure } from './failure.svelte';

type SendOptions = Readonly<{
  whileRunning: 'guide' | 'queue';
  /** Sent, but not stored in the draft. */
  implicitReferences: readonly Reference[];
  offPeak?: boolean;
}>;

let editor = $state.raw(new DraftEditor(null));
/** The view that `editor` was last compared with. */
let lastView: Readonly<{ chatId: string | null; isHistoryEnabled?: boolean; isChatMissing?: boolean }> = {
  chatId: null,
};
/** The id that a send gave to the chat that it creates. The view's switch to that chat is no navigation. */
let newChatId: string | undefined;
/** True from `sendMessage` to its reply. No draft is loaded meanwhile, since a stored one still holds the message. */
let isSending = $state(false);
/** The draft whose images are being uploaded. It stays in the message box until they are. */
let uploadingDraft = $state.raw<Draft>();
let lastSentDraft = emptyDraft;
let pendingDelivery: Promise<void> | undefined;
/** Settles when the host has copied every file that was pasted, dropped or picked so far. */
let pendingAttachments: Promise<unknown> | undefined;
/** The editors in which Enter was pressed while a delivery or an attachment was pending. */
const waitingEditors = new WeakSet<DraftEditor>();

export const composer = {
  get chatId(): string | null {
    return editor.chatId;
  },
  get draft(): Draft {
    return editor.draft;
  },
  /** Whether a pending send or the first load can still change `draft`. */
  get isBusy(): boolean {
    return isSending || !editor.isLoaded;
  },
  get uploadingDraft(): Draft | undefined {
    return uploadingDraft;
  },
};

const switchEditor = (chatId: string | null, isHistoryEnabled: boolean): void => {
  const previousEditor = editor;
  [editor, newChatId] = [new DraftEditor(chatId), undefined];
  setComposerFailure(undefined);
  // Unsaved text carries over to the next draft, unless that would write incognito text to disk.
  const isUnsaved = (!previousEditor.isLoaded || previousEditor.isChatDeleted) && !waitingEditors.has(previousEditor);
  if (isUnsaved && (lastView.isHistoryEnabled !== false || !isHistoryEnabled)) editor.takeText(previousEditor);
};

/** Call it in an `$effect`. */
export const syncDraftWithOpenChat = (): void => {
  const [chatId, isHistoryEnabled] = [view.chatId, view.settings.historyEnabled, view.revisions.draft];
  const isChatMissing = view.chatFailure?.kind === 'storage.notFound';
  const canLoad = !isSending;
  untrack(() => {
    const isNavigation = canLoad ? chatId !== editor.chatId : chatId !== lastView.chatId && chatId !== newChatId;
    // When incognito begins or ends, the host moves the new-chat draft, so that draft is not switched.
    if (isNavigation || (chatId !== null && isHistoryEnabled !== lastView.isHistoryEnabled))
      switchEditor(chatId, isHistoryEnabled);
    // A refused send can reveal a deletion before the view does.
    else if (isChatMissing || lastView.isChatMissing)
      editor.isChatDeleted = isChatMissing && (editor.isChatDeleted || view.screen === 'chat');
    lastView = { chatId, isHistoryEnabled, isChatMissing };
    if (canLoad) void editor.load();
  });
};

/** Makes a send wait for `request`, so that an Enter right after a paste, drop or pick includes the file. */
export const trackAttachment = (request: Promise<unknown>): void => {
  const target = editor;
  const pending = Promise.all([pendingAttachments, request]).then(async () => {
    if (!isSending) await target.load();
    if (pendingAttachments === pending) pendingAttachments = undefined;
  });
  pendingAttachments = pending;
};

/** The host copies an image now. Any other reference is attached by the `setComposerText` call that adds its path. */
export const attachSuggestion = ({ kind, path, name }: Pick<MentionSuggestion, 'kind' | 'path' | 'name'>): void => {
  const reference = { id: crypto.randomUUID(), kind, path, name };
  setComposerFailure(undefined);
  if (kind === 'file' && hasImageExtension(name))
    trackAttachment(unwrapOrShowFailure(sendRequest('attachSuggestion', { chatId: editor.chatId, reference })));
  else editor.addCandidates([reference]);
};

export const setComposerText = (text: string): void => {
  // The user is correcting the command that was refused.
  if (getComposerFailure()?.kind.startsWith('slash.')) setComposerFailure(undefined);
  editor.setText(text);
};

/** Puts the last prompt in the box, with the attachments whose paths it contains. */
export const recallLastPrompt = (): void => {
  const chat = getOpenChat();
  const prompt = chat?.queue.at(-1)?.prompt ?? chat?.turns[chat.turnIds.at(-1) ?? '']?.prompt ?? lastSentDraft;
  editor.addCandidates(listRecalledReferences(prompt));
  setComposerText(prompt.text);
  for (const path of listMentionedImagePaths(prompt)) {
    const name = getBaseName(path);
    if (!editor.draft.images.some((image) => image.name === name)) attachSuggestion({ kind: 'file', path, name });
  }
};

export const runSlashCommand = (name: SlashCommandName): void => {
  setComposerFailure(undefined);
  if (name === 'new') void unwrapOrShowFailure(sendRequest('openChat', { chatId: null }));
  else if (view.chatId === null) setComposerFailure({ kind: 'turn.nothingToCompact' });
  else void unwrapOrShowFailure(sendRequest('compactChat', { chatId: view.chatId }));
};

export const removeAttachment = (id: string): void => {
  setComposerFailure(undefined);
  editor.removeAttachment(id);
};

const uploadImages = async ({ chatId, draft }: DraftEditor): Promise<boolean> => {
  uploadingDraft = draft;
  const reply = await sendRequest('uploadDraftImages', { chatId });
  uploadingDraft = undefined;
  if (!reply.ok) setComposerFailure(reply.error);
  return reply.ok;
};

const deliverDraft = async (source: DraftEditor, { implicitReferences, ...options }: SendOptions): Promise<void> => {
  const { chatId, draft } = source;
  setComposerFailure(undefined);
  // A queued prompt may never be sent, so its images are uploaded when its turn starts.
  const isQueued = options.whileRunning === 'queue' && getOpenChat()?.isBusy;
  if (draft.images.length > 0 && !isQueued && !(await uploadImages(source))) return;
  const createdChat = chatId === null ? { newChatId: crypto.randomUUID() } : undefined;
  if (source === editor) newChatId = createdChat?.newChatId;
  const sentDraft = setDraftReferences(draft, [...draft.references, ...implicitReferences]);
  const request = sendRequest('sendMessage', { chatId, draft: sentDraft, ...options, ...createdChat });
  [isSending, lastSentDraft] = [true, draft];
  await source.submit(draft, unwrapOrShowFailure(request));
  source.isChatDeleted ||= getComposerFailure()?.kind === 'turn.chatGone';
  isSending = false;
};

const deliverWhenReady = async (source: DraftEditor, options: SendOptions): Promise<void> => {
  if (!pendingAttachments && isEmptyDraft(source.draft)) return;
  // The pending delivery may be the one that assigns `source.chatId`.
  const pendingWork = pendingAttachments ?? pendingDelivery;
  if (!pendingWork)
    return (pendingDelivery = deliverDraft(source, options).finally(() => (pendingDelivery = undefined)));
  waitingEditors.add(source);
  await pendingWork;
  waitingEditors.delete(source);
  if (!getComposerFailure()) await deliverWhenReady(source, options);
};

/** Sends the message box's draft to its chat. On failure, the draft is restored with the failure shown. */
export const sendDraft = async (options: SendOptions): Promise<void> => {
  const source = editor;
  const commandName = parseSlashCommand(source.draft.text);
  if (commandName) {
    setComposerText('');
    return runSlashCommand(commandName);
  }
  await deliverWhenReady(source, options);
  // Loading stores the unsent text of an editor that the user has left before it was loaded.
  if (source !== editor && !source.isLoaded && source.draft.text) await source.load();
};
