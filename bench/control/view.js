const host = acquireVsCodeApi();
const log = document.querySelector('[role=log]');
const input = document.body.appendChild(document.createElement('textarea'));
input.ariaLabel = 'Message';

input.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter') return;
  event.preventDefault();
  host.postMessage(input.value);
  input.value = '';
});
window.addEventListener('message', ({ data }) => {
  log.append(data);
});
