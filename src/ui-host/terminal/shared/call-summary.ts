import type { Translate } from '../../../domain/i18n';
import { escapeInvisibleCharacters } from '../../../domain/text/invisible-characters';
import { truncateMiddle } from '../../../domain/text/truncate';
import type { ToolCall } from '../../../domain/turn/tool-call';
import { formatCallTitle } from '../../node/messages';

const maxTargetLength = 300;

/** One line with the call's title and its path, command or URL. */
export const summarizeCall = (call: ToolCall, translate: Translate): string => {
  const target = truncateMiddle(call.preview?.target ?? '', maxTargetLength).replace(/\s+/g, ' ');
  return escapeInvisibleCharacters([formatCallTitle(call, translate), target].filter(Boolean).join(': '));
};
