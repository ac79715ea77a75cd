import type { Prompt } from '../../domain/draft/draft';
import type { Failure } from '../../domain/failure';
import type { LocalizedMessage, Translate } from '../../domain/i18n';
import { getToolDisplayName } from '../../domain/tools/display-name';
import type { ToolCall } from '../../domain/turn/tool-call';
import { findCallTitle } from '../../domain/turn/tool-call-display';

/** The call's action, such as "Clicked Add", or else the name of its tool. */
export const formatCallTitle = (call: ToolCall, translate: Translate): string => {
  const title = findCallTitle(call);
  return title ? translate(title) : getToolDisplayName(call.name, translate);
};

export const createUnsavedNotice = (saveFailure: Failure, translate: Translate): LocalizedMessage => ({
  kind: 'chat.unsaved',
  params: { cause: translate(saveFailure) },
});

/** Names the references and images of a prompt. Empty if it has none. */
export const describeAttachments = ({ references, images }: Prompt, translate: Translate): string => {
  const names = [...references, ...images].map(({ name }) => name).join(', ');
  return names && translate({ kind: 'history.exportAttached', params: { names } });
};
