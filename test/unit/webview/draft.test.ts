import { beforeEach, expect, it, vi } from 'vitest';
import { startApp } from '../../support/app';
import { createTextReply, getMessageText } from '../../support/deepseek';

const host = vi.hoisted(() => ({
  view: { chatId: null, settings: { historyEnabled: true }, revisions: {} },
  sendRequest: vi.fn(),
  getOpenChat: () => undefined,
}));
vi.mock('../../../webview/shared/host.svelte', () => host);

let app, webview, replyGate;

const syncView = () => {
  host.view.chatId = app.getOpenChatId();
  webview.syncDraftWithOpenChat();
};
const openChat = async (chatId) => {
  await app.sendRequestOrThrow('openChat', { chatId });
  syncView();
};
const typeAndSend = (text) => {
  webview.setComposerText(text);
  void webview.sendDraft({ whileRunning: 'queue', implicitReferences: [] });
};
const readDraftText = async (chatId) => (await app.sendRequestOrThrow('readDraft', { chatId })).text;
const listPrompts = () => app.server.requests.map(({ messages }) => getMessageText(messages.at(-1)));

// The reply to the first send is withheld, as it is while a slow disk saves the prompt.
beforeEach(async () => {
  app = await startApp();
  app.server.respond(() => createTextReply('Done.'));
  replyGate = Promise.withResolvers();
  host.sendRequest.mockImplementation(async (method, input) => {
    const reply = await app.sendRequest(method, input);
    if (method === 'sendMessage') await (syncView(), replyGate.promise);
    return reply;
  });
  vi.resetModules();
  webview = {
    ...(await import('../../../webview/composer/draft.svelte')),
    ...(await import('../../../webview/composer/failure.svelte')),
  };
  syncView();
  webview.setComposerText('First');
  await expect.poll(() => readDraftText(null)).toBe('First');
  void webview.sendDraft({ whileRunning: 'queue', implicitReferences: [] });
  await expect.poll(() => host.view.chatId).not.toBeNull();
});

it('sends a message to the chat in which it was typed, although an earlier send is pending', async () => {
  const firstChatId = host.view.chatId;
  webview.setComposerText('For the first chat');
  await openChat(null);
  expect(webview.composer.draft.text).toBe('');
  typeAndSend('Second');
  replyGate.resolve();

  await expect.poll(listPrompts).toEqual(['First', 'Second']);
  expect((await app.readChat(firstChatId)).turns).toHaveLength(1);
  expect(await readDraftText(firstChatId)).toBe('For the first chat');
});

it('sends a waiting message to its chat after a navigation, and nothing that is typed in the next chat', async () => {
  const firstChatId = host.view.chatId;
  typeAndSend('Waiting');
  await openChat(null);
  webview.setComposerText('Not sent');
  replyGate.resolve();

  await expect.poll(listPrompts).toEqual(['First', 'Waiting']);
  expect((await app.readChat(firstChatId)).turns).toHaveLength(2);
  await expect.poll(() => (syncView(), readDraftText(null))).toBe('Not sent');
  await expect.poll(() => readDraftText(firstChatId)).toBe('');
});

it('applies a slash command to the opened chat, not to that of the pending send', async () => {
  await openChat(null);
  typeAndSend('/compact');
  replyGate.resolve();
  await expect.poll(webview.getComposerFailure).toEqual({ kind: 'turn.nothingToCompact' });
});
