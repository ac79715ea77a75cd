import { uniqBy } from 'es-toolkit/array';
import {
  createTextDraft,
  emptyDraft,
  mergeDrafts,
  removeAttachments,
  removeSentContent,
  type Draft,
  type Reference,
} from '../../src/domain/draft/draft';
import { listMentionedReferences, setDraftText } from '../../src/domain/draft/mentioned-references';
import { sendRequest } from '../shared/host.svelte';
import { unwrapOrShowFailure } from './failure.svelte';

/**
 * The message box's copy of one stored draft. The host owns the attachments, so only `draft.text` can be newer than the
 * host's. Each navigation creates an editor, and a pending send keeps the one that it began in.
 */
export class DraftEditor {
  /** The key of the stored draft. For a new chat it stays null until the first prompt is saved. */
  chatId = $state<string | null>(null);
  draft = $state.raw(emptyDraft);
  isLoaded = $state(false);
  /** Whether another window deleted the chat, so that `draft` exists only in this webview. */
  isChatDeleted = false;
  /** The draft being sent. It has left the message box, but stays in the stored draft until the prompt is saved. */
  #submittedDraft: Draft | undefined;
  /** The references that were picked for this message. Each is attached while the text contains its path. */
  #candidates: readonly Reference[] = [];
  #loadSequence = 0;
  #editCount = 0;

  constructor(chatId: string | null) {
    this.chatId = chatId;
  }

  /** Moves the text of `source`, and the references that it mentions, into this editor. */
  takeText(source: DraftEditor): void {
    this.#candidates = listMentionedReferences(source.draft);
    [this.draft, source.draft] = [createTextDraft(source.draft.text), emptyDraft];
  }

  /** Reads the stored draft, and keeps any text that is typed before the reply. */
  async load(): Promise<void> {
    if (this.isLoaded && this.isChatDeleted) return;
    const [sequence, editCountBefore] = [++this.#loadSequence, this.#editCount];
    const storedDraft =
      (await unwrapOrShowFailure(sendRequest('readDraft', { chatId: this.chatId, isOpening: !this.isLoaded }))) ??
      (this.isLoaded ? this.draft : emptyDraft);
    if (sequence !== this.#loadSequence) return;
    const { text } = this.draft;
    if (this.isLoaded) {
      // The host does not store a draft of only whitespace.
      const isTextAhead = this.#editCount !== editCountBefore || (storedDraft.text + text).trim() === '';
      this.draft = isTextAhead ? setDraftText(storedDraft, text, this.#candidates) : storedDraft;
      return;
    }
    this.draft = setDraftText(storedDraft, mergeDrafts(storedDraft, { text }).text, this.#candidates);
    this.isLoaded = true;
    if (text) this.#saveText();
  }

  addCandidates(references: readonly Reference[]): void {
    this.#candidates = uniqBy([...this.#candidates, ...references], ({ id }) => id);
  }

  setText(text: string): void {
    this.addCandidates(listMentionedReferences(this.draft));
    this.draft = setDraftText(this.draft, text, this.#candidates);
    this.#editCount++;
    this.#saveText();
  }

  removeAttachment(id: string): void {
    const reference = this.draft.references.find((attached) => attached.id === id);
    this.#candidates = this.#candidates.filter(({ path }) => path !== reference?.path);
    this.draft = removeAttachments(this.draft, [id]);
    void unwrapOrShowFailure(sendRequest('removeAttachments', { chatId: this.chatId, ids: [id] }));
    // The host attaches any instruction whose path is in the text, so the path is removed too.
    if (reference?.kind === 'instruction')
      this.setText(this.draft.text.replaceAll(`${reference.path} `, '').replaceAll(reference.path, ''));
  }

  /** Takes `sentDraft` out of the box. `sendResult` is the chat that accepted it, or undefined to put it back. */
  async submit(sentDraft: Draft, sendResult: Promise<Readonly<{ chatId: string }> | undefined>): Promise<void> {
    const editCountBefore = this.#editCount;
    [this.#submittedDraft, this.draft, this.#candidates] = [sentDraft, removeSentContent(this.draft, sentDraft), []];
    this.#loadSequence++;
    const chat = await sendResult;
    this.#submittedDraft = undefined;
    const wasEdited = this.#editCount !== editCountBefore;
    if (chat) {
      // The text that was typed meanwhile moves from the new-chat draft to the created chat's.
      if (chat.chatId !== this.chatId && this.isLoaded && wasEdited)
        void sendRequest('saveDraftText', { chatId: this.chatId, text: '' });
      [this.chatId, this.isChatDeleted] = [chat.chatId, false];
    } else this.draft = mergeDrafts(sentDraft, this.draft);
    if (wasEdited) this.#saveText();
  }

  #saveText(): void {
    // A save before `load` completes would overwrite the stored text.
    if (!this.isLoaded) return;
    const text = (this.#submittedDraft?.text ?? '') + this.draft.text;
    const candidates = [...this.#candidates];
    void unwrapOrShowFailure(sendRequest('saveDraftText', { chatId: this.chatId, text, candidates }));
  }
}
