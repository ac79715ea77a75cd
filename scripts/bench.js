import { runTask } from './bootstrap.js';

runTask('bench');
