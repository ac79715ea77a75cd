import { errAsync, okAsync, ResultAsync } from 'neverthrow';
import { failAsync, type AsyncResult } from '../../../domain/failure';
import type { ToolCallOutput } from '../../../domain/turn/tool-call';
import type { PageAction } from '../../../ports/browser';
import { storeToolImage, type ToolImageDependencies } from '../../images/store-tool-image';
import { defineTool, type PlannedToolCall, type ToolContext } from '../../turns/tool';
import type { BrowserLease } from '../web/browser-pool';
import { createOriginGrant, isLoopbackOrigin } from './page-access';
import { browserArgsSchema, createPageAction, describeAction, isInputAction } from './page-actions';
import type { PageRegistry } from './page-registry';
import { formatPageReport } from './page-report';
import { resolvePageUrl, type PageUrlDependencies } from './page-url';

type Dependencies = PageUrlDependencies &
  ToolImageDependencies &
  Readonly<{ browserPages: PageRegistry; turnBrowser: Pick<BrowserLease, 'getSandboxWarning'> }>;

const runAction = (
  dependencies: Dependencies,
  context: ToolContext,
  action: PageAction,
): AsyncResult<ToolCallOutput> => {
  const { browserPages } = dependencies;
  const { turn } = context;
  const view = browserPages.findView(turn);
  if (action.type === 'closeTab' && (view?.tabCount ?? 1) === 1)
    return ResultAsync.fromSafePromise(browserPages.closePage(turn)).map(() => ({ result: 'The page is closed.' }));

  return browserPages
    .performAction(context, action)
    .mapErr((failure) =>
      view && !browserPages.findView(turn) ? { ...failure, details: 'The page is closed.' } : failure,
    )
    .andThen((state) => {
      if (state.actionFailure) {
        const baseline = state.actionFailure.kind === 'browser.staleRef' ? undefined : view?.baseline;
        return errAsync({ ...state.actionFailure, details: formatPageReport(state, baseline) });
      }
      const result = formatPageReport(
        state,
        action.type === 'open' || action.type === 'snapshot' ? undefined : view?.baseline,
      );
      if (!state.png) return okAsync({ result });
      return storeToolImage(dependencies, turn, 'page.png', state.png, { kind: 'web', target: state.url }).map(
        ({ image, number }) => ({
          result: `screenshot-${number}, ${image.width}x${image.height}\n${result}`,
          images: [{ ...image, name: `${number}-${image.name}` }],
        }),
      );
    });
};

const planAction = (
  dependencies: Dependencies,
  context: ToolContext,
  action: PageAction,
  url: string,
): PlannedToolCall => {
  const { browserPages, turnBrowser } = dependencies;
  const { chatId } = context.turn;
  const { origin } = new URL(url);
  const sandboxWarning = turnBrowser.getSandboxWarning();
  const needsConsent = !isLoopbackOrigin(origin) && !browserPages.isOriginApproved(chatId, origin);
  return {
    target: url,
    title: describeAction(action, browserPages.findView(context.turn)?.recentLines ?? []),
    effect: isInputAction(action) ? 'interact' : 'network',
    consent: sandboxWarning ?? (needsConsent ? { kind: 'browser.originReason', params: { origin } } : undefined),
    grant: sandboxWarning ? undefined : createOriginGrant(origin),
    run(answer) {
      if (answer) browserPages.approveOrigin(chatId, origin);
      return runAction(dependencies, context, action);
    },
  };
};

export const browserTool = defineTool({
  name: 'browser',
  description:
    'Use a page that stays open. open (url or workspace file; none reloads) and snapshot (text filters) give an ' +
    'outline with refs; other actions give what changed, with console errors. text is what to type (replaces), the ' +
    'option to select, a key to press (Control+A), what to wait for, where to scroll (up, down), or how to click ' +
    '(double, right, hover).',
  effect: 'network',
  isNeverDuplicate: true,
  args: browserArgsSchema,
  plan(dependencies: Dependencies, args, context) {
    const view = dependencies.browserPages.findView(context.turn);
    if (args.url) {
      return resolvePageUrl(dependencies, context, args.url).map((url) =>
        planAction(dependencies, context, createPageAction(args, url), url),
      );
    }
    if (!view) return failAsync('browser.noPage');
    const { url } = view;
    return okAsync(planAction(dependencies, context, createPageAction(args, url), url));
  },
});
