import type { ParsedArguments } from './command-options';
import { defineProgram, hasOption, namesOnly, searchOptions, type ReadOnlyProgram } from './read-only-programs';

const diffOptions = `-- -p -u -s -w -b -z -R -U? -M? -C? -S= -G= --patch --no-patch --unified? --stat? --numstat --shortstat
  --summary --raw --name-only --name-status --check --diff-filter= --find-renames? --no-renames --word-diff --color?
  --no-color --no-ext-diff --no-textconv --ignore-all-space --ignore-space-change --ignore-blank-lines --function-context
  --ignore-space-at-eol --ignore-cr-at-eol --minimal --patience --histogram --relative? --exit-code --quiet`;

const logOptions = `${diffOptions} -# -n= -i -L= --max-count= --skip= --oneline --graph --decorate? --no-decorate --all
  --branches? --tags? --remotes? --format? --pretty? --abbrev-commit --date= --since= --until= --after= --before=
  --author= --committer= --grep= --follow --reverse --merges --no-merges --first-parent --left-right --topo-order`;

const refOptions =
  '-l --list --contains= --no-contains= --merged --no-merged --points-at= --sort= --format= --no-color';

const logSummaryOptions = new Set(
  `-- -# -n --max-count --oneline --graph --decorate --all --format --pretty --date --since --author --grep --stat
  --name-only --name-status --no-merges`.split(/\s+/),
);

const repositoryContent = { output: 'repository' } as const;

/** Without `--list`, an operand is the name of a branch or tag to create. */
const getRefListTraits = (args: ParsedArguments) =>
  args.operands.length === 0 || hasOption(args, '--list') ? namesOnly : undefined;

type GitSubcommand = ReadOnlyProgram &
  Readonly<{
    /** Options that disable the programs which no setting can: diff drivers, and Git in a submodule's own configuration. */
    guardOptions?: string;
  }>;

const diffGuardOptions = '--no-ext-diff --no-textconv';

export const readOnlyGitSubcommands: ReadonlyMap<string, GitSubcommand> = new Map(
  Object.entries({
    status: {
      ...defineProgram('-- -s -b -z -u? --short --branch --long --porcelain? --untracked-files? --ignored?', namesOnly),
      guardOptions: '--ignore-submodules=dirty',
    },
    diff: {
      ...defineProgram(`${diffOptions} --cached --staged --merge-base`, repositoryContent),
      guardOptions: `${diffGuardOptions} --ignore-submodules=dirty`,
    },
    log: {
      ...defineProgram(logOptions, ({ options }) =>
        options.every((option) => logSummaryOptions.has(option)) ? namesOnly : repositoryContent,
      ),
      guardOptions: diffGuardOptions,
    },
    show: { ...defineProgram(logOptions, repositoryContent), guardOptions: diffGuardOptions },
    blame: {
      ...defineProgram('-- -L= -e -l -s -w --date= --porcelain --line-porcelain'),
      guardOptions: '--no-textconv',
    },
    grep: defineProgram(`${searchOptions} -E -I -P -h --cached --heading`, repositoryContent),
    shortlog: defineProgram('-- -s -n -e --all --no-merges --since=', namesOnly),
    branch: defineProgram(`${refOptions} -a -r -v --all --remotes --verbose --show-current`, getRefListTraits),
    tag: defineProgram(`${refOptions} -n?`, getRefListTraits),
    remote: defineProgram('-v --verbose', ({ operands }) => (operands.length === 0 ? {} : undefined)),
    stash: defineProgram('', ({ operands }) => (operands.join() === 'list' ? namesOnly : undefined)),
    worktree: defineProgram('--porcelain', ({ operands }) => (operands.join() === 'list' ? namesOnly : undefined)),
    describe: defineProgram('--tags --always --long --abbrev?', namesOnly),
    'ls-files': defineProgram(
      '-- -c -d -m -o -s -z --cached --deleted --modified --others --stage --exclude-standard --error-unmatch',
      namesOnly,
    ),
    'ls-tree': defineProgram('-- -d -l -r -t --name-only', namesOnly),
    'check-ignore': defineProgram('-- -q -v', namesOnly),
    'merge-base': defineProgram('--is-ancestor --fork-point', namesOnly),
    'rev-list': defineProgram('-- -# -n= --max-count= --count --all --left-right --no-merges', namesOnly),
    'rev-parse': defineProgram(
      '-q --quiet --verify --short? --abbrev-ref? --symbolic-full-name --show-toplevel --git-dir --is-inside-work-tree',
      namesOnly,
    ),
  }),
);

/** One key of Git's configuration. `isFromRepository` is false for the user's and the system's files. */
export type GitConfigKey = Readonly<{ key: string; isFromRepository: boolean }>;

const fixedSettings = [
  'core.fsmonitor=',
  'core.hooksPath=/dev/null',
  // A directory of the work tree can pose as a bare repository, with a configuration of its own.
  'safe.bareRepository=explicit',
  // A partial clone would fetch missing objects, through a transport command of the repository's choice.
  'protocol.allow=never',
  'submodule.recurse=false',
  // Otherwise a Chinese file name is printed as octal escapes, which no tool accepts as a path.
  'core.quotePath=false',
];

const settingOverrides: readonly (readonly [keyPattern: RegExp, replacement: string])[] = [
  [/^protocol\..+\.allow$/s, '$&=never'],
  [/^(hook\..+)\.command$/s, '$1.enabled=false'],
  [/^gpg\.(.+\.)?program$/s, '$&='],
  [/^(log\.showsignature|status\.submodulesummary)$/, '$&=false'],
  [/^diff\.submodule$/, '$&=short'],
  [/^log\.diffmerges$/, '$&=separate'],
];

/** The value of a filter's `key` that disables the filter. */
export const getDisabledFilterValue = (key: string): string => (key.endsWith('.required') ? 'false' : '');

/**
 * The options before a subcommand that keep `configKeys` from running a program, quoted for either dialect. Undefined
 * if a key has characters that `-c` or the quotes cannot carry.
 */
export const buildGitGuardOptions = (configKeys: readonly GitConfigKey[]): string | undefined => {
  // The user's own filters stay, or Git LFS files would be reported as modified.
  const hasRepositoryFilter = configKeys.some(
    ({ key, isFromRepository }) => isFromRepository && /^(filter|lfs\.(extension|customtransfer))\./.test(key),
  );
  const overrides = configKeys.flatMap(({ key }) => {
    if (hasRepositoryFilter && key.startsWith('filter.')) return `${key}=${getDisabledFilterValue(key)}`;
    const override = settingOverrides.find(([keyPattern]) => keyPattern.test(key));
    return override ? key.replace(...override) : [];
  });
  if (!overrides.every((setting) => /^[\p{L}\p{N}_./-]+=\w*$/u.test(setting))) return undefined;
  const settings = new Set([...fixedSettings, ...overrides]);
  return ['--no-optional-locks', ...Array.from(settings, (setting) => `-c '${setting}'`)].join(' ');
};
