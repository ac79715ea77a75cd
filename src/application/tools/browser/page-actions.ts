import { match } from 'ts-pattern';
import { z } from 'zod';
import type { LocalizedMessage } from '../../../domain/i18n';
import { takeStart } from '../../../domain/text/truncate';
import { findElementName } from '../../../domain/web/outline';
import { maxUrlLength } from '../../../domain/web/page-url';
import { clickGestures, scrollDirections, type PageAction } from '../../../ports/browser';
import { restrictArguments } from '../../turns/argument-validation';
import { getDisplayUrl } from './page-url';

const actionNames = [
  'open',
  'snapshot',
  'click',
  'type',
  'select',
  'press',
  'scroll',
  'wait',
  'screenshot',
  'resize',
  'close',
] as const;

const maxTitleTextLength = 60;

const dimensionArgument = z.int().min(1).max(4096).optional();

const requiredArgumentsByAction: Partial<Record<string, readonly ('ref' | 'text' | 'width' | 'height')[]>> = {
  click: ['ref'],
  type: ['text'],
  select: ['ref', 'text'],
  press: ['text'],
  resize: ['width', 'height'],
};

const textValuesByAction: Partial<Record<string, readonly string[]>> = {
  click: clickGestures,
  scroll: scrollDirections,
};

export const browserArgsSchema = z
  .object({
    action: z.enum(actionNames),
    url: z.string().trim().max(maxUrlLength).optional(),
    ref: z.string().max(20).optional(),
    text: z.string().max(100_000).optional(),
    dialog: z.string().max(10_000).optional(),
    full_page: z.boolean().optional(),
    width: dimensionArgument,
    height: dimensionArgument,
  })
  .superRefine(
    restrictArguments('action', {
      url: ['open'],
      ref: ['snapshot', 'click', 'type', 'select', 'press', 'scroll', 'screenshot'],
      text: ['snapshot', 'click', 'type', 'select', 'press', 'scroll', 'wait'],
      // Accepting a dialog is an input, so no action that plan mode allows can do it.
      dialog: ['click', 'type', 'select', 'press'],
      width: ['resize'],
      height: ['resize'],
    }),
  )
  .superRefine((args, context) => {
    const addIssue = (name: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [name], message });
    for (const name of requiredArgumentsByAction[args.action] ?? []) {
      if (args[name] === undefined || (name === 'ref' && args.ref === ''))
        addIssue(name, `required with action ${args.action}`);
    }
    const textValues = textValuesByAction[args.action];
    if (args.text && textValues?.includes(args.text) === false)
      addIssue('text', `with action ${args.action}, omit it or send ${textValues.join(', ')}`);
    if (args.full_page && args.ref) addIssue('full_page', 'cannot be combined with ref');
  });

type BrowserArgs = z.infer<typeof browserArgsSchema>;

/** `url` is the resolved URL of an `open` action. */
export const createPageAction = (args: BrowserArgs, url: string): PageAction => {
  const { text = '', width = 0, height = 0 } = args;
  const ref = args.ref?.replace(/^\[?ref=|\]$/g, '') || undefined;
  const action = match(args.action)
    .returnType<PageAction>()
    .with('open', (type) => ({ type, url }))
    .with('snapshot', (type) => ({ type, ref, filter: text || undefined }))
    .with('click', (type) => ({ type, ref: ref ?? '', gesture: clickGestures.find((gesture) => gesture === text) }))
    .with('type', (type) => ({ type, ref, text }))
    .with('select', (type) => ({ type, ref: ref ?? '', option: text }))
    .with('press', (type) => ({ type, ref, keys: text }))
    .with('scroll', (type) => ({ type, ref, direction: scrollDirections.find((direction) => direction === text) }))
    .with('wait', (type) => ({ type, text }))
    .with('screenshot', (type) => ({ type, ref, isFullPage: args.full_page === true }))
    .with('resize', (type) => ({ type, width, height }))
    .with('close', () => ({ type: 'closeTab' }))
    .exhaustive();
  return { ...action, dialogAnswer: args.dialog || undefined };
};

export const isInputAction = ({ type }: PageAction): boolean => ['click', 'type', 'select', 'press'].includes(type);

/** The action in a few words, with its element's name from `outline`. Typed text is omitted, since it can be a password. */
export const describeAction = (action: PageAction, outline: readonly string[]): LocalizedMessage => {
  const createTitle = (kind: LocalizedMessage['kind'], text = ''): LocalizedMessage => ({
    kind,
    params: { target: takeStart(text, maxTitleTextLength) },
  });
  const name = ('ref' in action && action.ref && (findElementName(outline, action.ref) ?? action.ref)) || '';
  return match(action)
    .with({ type: 'open' }, ({ url }) => createTitle('browser.title.open', getDisplayUrl(url)))
    .with({ type: 'snapshot' }, () => createTitle('browser.title.snapshot'))
    .with({ type: 'click' }, ({ gesture }) =>
      createTitle(gesture === 'hover' ? 'browser.title.hover' : 'browser.title.click', name),
    )
    .with({ type: 'type' }, () => createTitle(name ? 'browser.title.fill' : 'browser.title.type', name))
    .with({ type: 'select' }, ({ option }) => createTitle('browser.title.select', option))
    .with({ type: 'press' }, ({ keys }) => createTitle('browser.title.press', keys))
    .with({ type: 'scroll' }, () => createTitle('browser.title.scroll'))
    .with({ type: 'wait' }, () => createTitle('browser.title.wait'))
    .with({ type: 'screenshot' }, () => createTitle('browser.title.screenshot'))
    .with({ type: 'resize' }, ({ width, height }) => createTitle('browser.title.resize', `${width} × ${height}`))
    .with({ type: 'closeTab' }, () => createTitle('browser.title.close'))
    .exhaustive();
};
