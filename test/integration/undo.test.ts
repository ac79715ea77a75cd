import { runSuites } from '../support/editor/project';

runSuites('recovery', 'undo', 'crashes');
