import { sendRequest, t, view } from '../shared/host.svelte';
import type { SendMenuItem } from './SendMenu.svelte';

/** Call it while a component initializes. The result lists the item, if the new chat can have a worktree. */
export const createWorktreeOption = (): (() => SendMenuItem[]) => {
  let canOffer = $state(false);
  $effect(() => {
    // Asks again for each new chat, since the user or the agent may have run `git init`.
    void [view.workspace.uri, view.workspace.isTrusted, view.revisions.composerFocus];
    if (view.chatId !== null) return;
    void sendRequest('canOfferWorktree', {}).then((reply) => (canOffer = reply.ok && reply.value));
  });
  const buildItem = (): SendMenuItem => ({
    icon: 'git-branch',
    label: t('worktree.option'),
    hint: t('worktree.optionHint'),
    isChecked: view.isNewChatInWorktree,
    select: () => sendRequest('setNewChatWorktree', { on: !view.isNewChatInWorktree }),
  });
  return () => (view.chatId === null && (canOffer || view.isNewChatInWorktree) ? [buildItem()] : []);
};
