import { runSuites } from '../support/editor/project';

runSuites('history');
