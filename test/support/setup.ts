import * as fc from 'fast-check';
import { afterAll, vi } from 'vitest';
import { disableGrammarOptimization } from '../../src/adapters/parser/optimization';
import { createDirectory, removeDirectory } from './directories';

// A fixed seed keeps CI repeatable. FC_SEED and FC_RUNS explore further.
fc.configureGlobal({ seed: Number(process.env.FC_SEED ?? 20270102), numRuns: Number(process.env.FC_RUNS ?? 100) });

disableGrammarOptimization();

// No test may reach the developer's own data directory, Git configuration or shell profile.
const home = createDirectory();
process.env.HOME = process.env.USERPROFILE = home;
afterAll(() => removeDirectory(home));

// PowerShell would otherwise contact Microsoft's servers.
Object.assign(process.env, { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' });

// The next test file may run in this process.
afterAll(() => void vi.useRealTimers().restoreAllMocks().unstubAllEnvs());
