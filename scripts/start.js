import { runTask } from './bootstrap.js';

runTask('start');
