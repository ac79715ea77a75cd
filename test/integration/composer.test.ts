import { runSuites } from '../support/editor/project';

runSuites('settings', 'composer');
