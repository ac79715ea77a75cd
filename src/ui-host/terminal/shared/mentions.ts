import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { attempt, uniq } from 'es-toolkit';
import { okAsync } from 'neverthrow';
import { createTextDraft, type Draft } from '../../../domain/draft/draft';
import { type AsyncResult } from '../../../domain/failure';
import { buildDraftWithAttachments } from '../../node/drafts';
import type { NodeHost } from '../../node/host';

// Chinese has no space before a mention, so the lookbehind excludes only characters of an email address or a path.
const mentionPattern = /(?<![\w./\\@-])@(?:"([^"\n]+)"|([^\s"，。；：！？、（）]+))/g;

const isExistingPath = (path: string): boolean => attempt(() => statSync(path))[1] !== null;

/** The existing paths that `text` mentions as `@path` or `@"path"`. Any other mention, such as `@Override`, is prose. */
export const listMentionedPaths = (text: string, rootPath: string): string[] =>
  uniq(
    [...text.matchAll(mentionPattern)].flatMap(([, quotedPath, word = '']) => {
      // A word may end in punctuation, or continue in Chinese.
      const candidates = quotedPath
        ? [quotedPath]
        : [word, word.replace(/[.,;:!?)]+$/, ''), /^.*\.\w+/.exec(word)?.[0]];
      return candidates.flatMap((path) => (path ? [resolve(rootPath, path)] : [])).find(isExistingPath) ?? [];
    }),
  );

/** Builds the draft of `text`, with the paths that it mentions attached. */
export const buildDraft = (
  { application, workspace }: NodeHost,
  chatId: string | null,
  text: string,
): AsyncResult<Draft> => {
  const paths = listMentionedPaths(text, workspace.getRoots()[0]?.path ?? '.');
  if (paths.length === 0) return okAsync(createTextDraft(text));
  return buildDraftWithAttachments(application, chatId, text, () =>
    application.executeCommand('attachPaths', { chatId, paths }),
  );
};
