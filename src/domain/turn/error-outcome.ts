import type { Failure } from '../failure';
import { translateMessage } from '../i18n';
import type { ToolCallOutcome } from './tool-call';

/** `details` follows the message in the result for the model, and is not part of the displayed failure. */
export const createErrorOutcome = ({
  details,
  ...failure
}: Failure & Readonly<{ details?: string }>): ToolCallOutcome => ({
  status: 'error',
  failure,
  result: `Error: ${translateMessage('en', failure)}${details ? `\n${details}` : ''}`,
});
