import { runTask } from './bootstrap.js';

runTask('package');
