import { posix, win32 } from 'node:path';
import which from 'which';
import type { Environment } from '../process/environment';
import { listSearchDirectories } from '../process/find-program';

const linuxCommands = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'chromium-browser',
  'microsoft-edge-stable',
  'microsoft-edge',
  'brave-browser',
  'brave',
  'vivaldi-stable',
  'vivaldi',
];

const macApplications = ['Google Chrome', 'Chromium', 'Microsoft Edge', 'Brave Browser', 'Vivaldi'];

const windowsExecutables = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
  'BraveSoftware/Brave-Browser/Application/brave.exe',
  'Vivaldi/Application/vivaldi.exe',
];

/** In order of preference. */
export const listCandidatePaths = (platform: NodeJS.Platform, env: Environment): string[] => {
  const [pathApi, directories, programs] =
    platform === 'win32'
      ? [win32, [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA], windowsExecutables]
      : platform === 'darwin'
        ? [
            posix,
            ['/Applications', `${env.HOME}/Applications`],
            macApplications.map((app) => `${app}.app/Contents/MacOS/${app}`),
          ]
        : [posix, listSearchDirectories(env.PATH), linuxCommands];
  return programs.flatMap((program) =>
    directories.flatMap((directory) =>
      directory && pathApi.isAbsolute(directory) ? pathApi.join(directory, program) : [],
    ),
  );
};

export const findInstalledBrowsers = async (env: Environment): Promise<string[]> => {
  const resolvedPaths = await Promise.all(
    listCandidatePaths(process.platform, env).map((candidatePath) => which(candidatePath, { nothrow: true })),
  );
  return [...new Set(resolvedPaths.filter((path) => path !== null))];
};
