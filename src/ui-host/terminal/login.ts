import { ok, safeTry } from 'neverthrow';
import type { Failure } from '../../domain/failure';
import { takeEnvironmentKey } from '../node/environment';
import { exitCodes, type CommandRunner } from './shared/options';
import { writeDiagnostic, writeOutput } from './shared/output';
import { readPipedInput } from './shared/piped-input';
import { askConsent, canPrompt, readLine } from './shared/prompts';
import { runSubcommand } from './shared/run-with-host';

/** Reads a key from the terminal or a pipe, verifies it and stores it. `--base-url` is saved too, as in the editor. */
export const runLogin: CommandRunner = (invocation) =>
  runSubcommand(
    { ...invocation, settingOverrides: {} },
    { askQuestion: canPrompt() ? askConsent : undefined },
    ({ application }) =>
      safeTry<number, Failure>(async function* () {
        const { translate } = application.translator;
        const { settings } = yield* application.executeQuery('getSettingsState', {});
        const { baseUrl = settings.baseUrl } = invocation.settingOverrides;
        const prompt = `${translate({ kind: 'app.keyPrompt', params: { origin: new URL(baseUrl).origin } })}: `;
        const key = canPrompt() ? await readLine(prompt, true) : yield* await readPipedInput(true);
        if (key === undefined) return ok(exitCodes.interrupted);
        yield* application.executeCommand('setApiKey', { key: key.trim(), baseUrl });
        writeOutput(translate({ kind: 'app.keySaved' }));
        if (takeEnvironmentKey()) writeDiagnostic(translate({ kind: 'terminal.environmentKeyWins' }));
        return ok(exitCodes.done);
      }),
  );

export const runLogout: CommandRunner = (invocation) =>
  runSubcommand(invocation, {}, ({ application }) =>
    application
      .executeQuery('getSettingsState', {})
      .map(({ settings }) => new URL(settings.baseUrl).origin)
      .andThrough((origin) => application.executeCommand('removeApiKey', { origin }))
      .map((origin) => {
        writeOutput(application.translator.translate({ kind: 'terminal.keyRemoved', params: { origin } }));
        return exitCodes.done;
      }),
  );
