import { rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { deletionUndoSeconds } from '../../../src/application/history/pending-deletions';
import { createToolCallReply, createErrorReply, createPausedReply, createTextReply } from '../../support/deepseek';
import { writeFiles } from '../../support/directories';
import { gif, createPng } from '../../support/images';
import { getFailureText, listNoticeTexts, startComposer } from '../../support/composer';

const dayMs = 24 * 60 * 60 * 1000;
const bytesPerMebibyte = 1024 * 1024;
const listImageParts = (request) =>
  request.messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .filter(({ type }) => type !== 'text');
const listSentImageParts = (app) => listImageParts(app.server.requests.at(-1));
const countUploads = (app) => app.server.listRequests('upload').length;

describe('attaching', () => {
  it('detects the image type from its bytes', async () => {
    const app = await startComposer({
      files: {
        'really-gif.png': gif,
        noextension: createPng(),
        'fake.png': 'not an image',
        'icon.svg': '<svg width="1" height="1"/>',
      },
    });
    await app.pickFiles(...['really-gif.png', 'noextension', 'icon.svg'].map((name) => join(app.root, name)));
    expect(getFailureText(await app.pickFiles(join(app.root, 'fake.png')))).toContain(
      'fake.png is not a JPEG, PNG, GIF or WebP image',
    );
    expect(getFailureText(await app.pasteFile(createPng().slice(0, 14), 'cut.png'))).toContain('cut.png is not a JPEG');
    expect(await app.readDraft()).toMatchObject({
      images: [{ mediaType: 'image/gif' }, { mediaType: 'image/png', width: 4, height: 3 }],
      references: [{ path: './icon.svg' }],
    });
  });

  it('turns a picked path into an image', async () => {
    const app = await startComposer({ files: { 'logo.png': createPng() } });
    await app.pickSuggestion('./logo.png');
    expect(await app.readDraft()).toMatchObject({ images: [{ name: 'logo.png' }], references: [] });
  });

  it('refuses a ninth or oversized image by name, and keeps the draft', async () => {
    const app = await startComposer({ files: { 'huge.png': createPng() } });
    truncateSync(join(app.root, 'huge.png'), 64 * bytesPerMebibyte + 1);
    await app.typeText('Mine');
    expect(getFailureText(await app.pasteFile(createPng(4, 3, 16 * bytesPerMebibyte + 1)))).toContain(
      'image.png is larger than 16 MiB',
    );
    expect(getFailureText(await app.pickFiles(join(app.root, 'huge.png')))).toContain('huge.png is larger than 64 MiB');
    expect(getFailureText(await app.pasteFile(createPng(8193, 1)))).toContain('8193 × 1 pixels');
    for (let count = 0; count < 8; count++) await app.pasteFile();
    const before = await app.readDraft();
    expect(getFailureText(await app.pasteFile())).toContain('at most 8 images');
    expect(await app.readDraft()).toEqual({ ...before, text: 'Mine' });
    expect(before.images).toHaveLength(8);
  });

  it('opens an image in the editor area under a name that fits its bytes', async () => {
    const app = await startComposer();
    await app.pasteFile(gif, 'a/b.png');
    const [{ id, name }] = (await app.readDraft()).images;
    await app.sendRequestOrThrow('showImageInEditor', { chatId: null, imageId: id, inDraft: true, name });
    expect([...app.ports.editorArea.visibleImages]).toEqual([['a-b.gif', gif]]);
  });
});

describe('uploading', () => {
  it('happens once, on send, and Flash gets the file id with the text but no file name', async () => {
    const app = await startComposer();
    await app.pasteFile(createPng(), 'passport.png');
    expect(countUploads(app)).toBe(0);
    await app.submitDraft('What is this?');
    const [[fileId, file]] = app.server.files();
    expect(app.server.requests[0].messages.at(-1).content).toEqual([
      { type: 'text', text: 'What is this?' },
      { type: 'file', file_id: fileId },
    ]);
    expect(file).toMatchObject({ filename: 'image.png', expires_at: file.created_at + 30 * 24 * 3600 });
    await app.restart();
    await app.submitDraft('And now?');
    expect(countUploads(app)).toBe(1);
    expect(JSON.stringify(app.server.requests)).not.toMatch(/passport|base64/);
  });

  it('uses the file name when minimisation is off', async () => {
    const app = await startComposer({ settings: { privacyMinimizeData: false } });
    await app.pasteFile(createPng(), '截图.png');
    await app.submitDraft('Look');
    expect([...app.server.files().values()]).toMatchObject([{ filename: '截图.png' }]);
  });

  it.each([
    [
      'the provider deleted it after 30 days',
      (app) => (app.server.advanceClock(31 * dayMs), app.server.allowRefusal(/file_ids/)),
    ],
    ['the account has changed', (app) => (app.server.files().clear(), app.server.allowRefusal(/file_ids/))],
    [
      'it is about to expire',
      () => {
        vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 30 * dayMs - 60_000, shouldAdvanceTime: true });
        onTestFinished(() => void vi.useRealTimers());
      },
    ],
  ])('is repeated, with a notice, when %s', async (_, invalidateUpload) => {
    const app = await startComposer();
    await app.pasteFile();
    await app.submitDraft('Look');
    const before = listSentImageParts(app);
    await app.restart();
    invalidateUpload(app);
    app.server.allowCacheMiss('image');
    const turn = await app.submitDraft('Again');
    expect(turn.status).toBe('completed');
    expect(listNoticeTexts(turn)).toEqual([expect.stringContaining('image.png was uploaded again')]);
    expect(turn.usage.map(({ cacheBreak }) => cacheBreak)).toContain('image');
    expect(listSentImageParts(app)).toEqual([{ type: 'file', file_id: expect.not.stringMatching(before[0].file_id) }]);
  });

  it('that fails names the image and the cause, leaves the draft unchanged, and repeats only what is missing', async () => {
    const app = await startComposer();
    app.server.scriptFor('upload', {}, createErrorReply(400, 'User storage quota exceeded'));
    await app.pasteFile(createPng(), 'first.png');
    await app.pasteFile(createPng(), 'second.png');
    await app.typeText('Look');
    const before = await app.readDraft();
    expect(getFailureText(await app.sendRequest('uploadDraftImages', { chatId: null }))).toMatch(
      /second\.png could not be uploaded.*quota exceeded/s,
    );
    expect(await app.readDraft()).toMatchObject(before);
    expect(app.getOpenChatId()).toBeNull();

    expect(await app.submitDraft()).toMatchObject({ status: 'completed', prompt: before });
    expect(listSentImageParts(app).map(({ file_id }) => file_id)).toEqual([...app.server.files().keys()]);
    expect(app.server.listRequests('upload')).toHaveLength(3);
  });

  it('that is rate-limited is repeated by the turn', async () => {
    const app = await startComposer();
    const rateLimitReply = createErrorReply(429, 'Rate limit reached', { retryAfter: 0 });
    app.server.scriptFor('upload', rateLimitReply, rateLimitReply);
    await app.pasteFile();
    await app.sendRequestOrThrow('uploadDraftImages', { chatId: null });
    const { images } = await app.readDraft();
    const turn = await (await app.send('Look', { draft: { images } })).waitForTurnEnd();
    expect([turn.status, countUploads(app)]).toEqual(['completed', 3]);
  });

  it('that the host refuses during a turn fails that turn, and becomes a note in later ones', async () => {
    const app = await startComposer();
    app.server.respond(() => createErrorReply(400, 'Unsupported image'), 'upload');
    await app.pasteFile();
    const { images } = await app.readDraft();
    expect(await app.runTurn('Look', { draft: { images } })).toMatchObject({ failure: { kind: 'image.uploadFailed' } });
    expect(listNoticeTexts(await app.submitDraft('Go on'))).toEqual([
      expect.stringContaining('The host refuses image.png'),
    ]);
    expect(await app.submitDraft('Again')).toMatchObject({ status: 'completed' });
    expect(countUploads(app)).toBe(2);
  });

  it('can be stopped, and leaves no copy of an image that is removed invalidateUpload', async () => {
    const app = await startComposer();
    const [stoppedReply, slowReply] = [createPausedReply({}), createPausedReply({})];
    app.server.scriptFor('upload', stoppedReply, slowReply);
    await app.pasteFile();
    const firstUpload = app.sendRequest('uploadDraftImages', { chatId: null });
    await stoppedReply.reached;
    await app.sendRequestOrThrow('stopUploading');
    expect(getFailureText(await firstUpload)).toContain('The upload was stopped');

    const secondUpload = app.sendRequestOrThrow('uploadDraftImages', { chatId: null });
    await slowReply.reached;
    await app.sendRequestOrThrow('removeAttachments', { chatId: null, ids: [(await app.readDraft()).images[0].id] });
    slowReply.release();
    await secondUpload;
    await expect.poll(() => app.server.files().size).toBe(0);
  });

  it.each([
    ['a relay with no Files API', { server: { without: ['files'] } }],
    ['another provider', { server: { isThirdParty: true }, settings: { model: 'llava' } }],
  ])('falls back to an inline image on %s', async (_, options) => {
    const app = await startComposer(options);
    await app.pasteFile();
    await app.submitDraft('Look');
    await app.submitDraft('Again');
    const url = `data:image/png;base64,${Buffer.from(createPng()).toString('base64')}`;
    expect(app.server.requests.map(listImageParts)).toEqual(Array(2).fill([{ type: 'image_url', image_url: { url } }]));
    expect(JSON.stringify(await app.readChat())).not.toContain('base64');
  });
});

describe("The provider's copy of an image", () => {
  const uploadInDraft = async (app) => {
    await app.pasteFile();
    await app.sendRequestOrThrow('uploadDraftImages', { chatId: app.getOpenChatId() });
    expect(app.server.files().size).toBe(1);
  };
  const trashOpenChat = async (app) =>
    (
      await app.application.executeCommand('deleteChats', { chats: [{ id: app.getOpenChatId(), title: 'Chat' }] })
    )._unsafeUnwrap();
  /** Runs the purge timer's callback at once. The purge itself continues in the background. */
  const deleteOpenChat = async (app) => {
    const setTimeoutSpy = vi.spyOn(globalThis, 'setTimeout');
    await trashOpenChat(app);
    const [purgeChat] = setTimeoutSpy.mock.calls.findLast(([, delayMs]) => delayMs === deletionUndoSeconds * 1000)!;
    setTimeoutSpy.mockRestore();
    purgeChat();
  };

  it('is deleted with its chat, and not with a fork', async () => {
    const app = await startComposer();
    await app.pasteFile();
    const { id: turnId } = await app.submitDraft('Look');
    const [chatId, originalFileIds] = [app.getOpenChatId(), [...app.server.files().keys()]];
    await app.sendRequestOrThrow('forkChat', { chatId, turnId });
    app.server.allowCacheMiss('image');
    await app.submitDraft('And now?');
    await deleteOpenChat(app);
    await expect.poll(() => [...app.server.files().keys()]).toEqual(originalFileIds);
    await app.restart();
    await app.sendRequestOrThrow('openChat', { chatId });
    expect([...app.server.files().keys()]).toEqual(originalFileIds);
    await deleteOpenChat(app);
    await expect.poll(() => app.server.files().size).toBe(0);
  });

  it('is deleted with its chat although no request carried it', async () => {
    const app = await startComposer();
    const pausedReply = createPausedReply(createTextReply('Late.'));
    app.server.script(pausedReply);
    const { chatId } = await app.send('Hi');
    await pausedReply.reached;
    await uploadInDraft(app);
    await app.sendRequestOrThrow('sendMessage', { chatId, draft: await app.readDraft(), whileRunning: 'queue' });
    await deleteOpenChat(app);
    await expect.poll(() => app.server.files().size).toBe(0);
  });

  it('in a draft is deleted with a chat whose window closed before the deletion was final', async () => {
    const app = await startComposer();
    await app.submitDraft('Hi');
    await uploadInDraft(app);
    await trashOpenChat(app);
    // Without its lease, the trashed chat looks like one whose window has exited.
    rmSync(join(app.dataDirectory, 'history', '.leases'), { recursive: true });
    await app.restart();
    await expect.poll(() => app.server.files().size).toBe(0);
  });

  it("in the new chat's draft survives incognito, and is deleted with its image", async () => {
    const app = await startComposer({ settings: { historyEnabled: false } });
    await uploadInDraft(app);
    await app.sendRequestOrThrow('updateSettings', { patch: { historyEnabled: true } });
    const { images } = await app.readDraft();
    expect([images.length, app.server.files().size]).toEqual([1, 1]);
    await app.sendRequestOrThrow('removeAttachments', { chatId: null, ids: [images[0].id] });
    await expect.poll(() => app.server.files().size).toBe(0);
  });
});

describe('limits of a request', () => {
  it('refuse a message before it is sent', async () => {
    const app = await startComposer({ settings: { model: 'llava', historyEnabled: false } });
    await app.pasteFile(createPng(4, 3, 33 * bytesPerMebibyte), 'big.png', 'drop');
    expect(getFailureText(await app.trySubmitDraft('Look'))).toContain('larger than the 32 MiB');
    expect((await app.readDraft()).images).toHaveLength(1);
  });

  it('turn an older image into a note that then stays the same', async () => {
    const app = await startComposer({ settings: { historyEnabled: false } });
    const sendImages = async (count) => {
      for (let index = 0; index < count; index++) await app.pasteFile();
      return app.submitDraft('More');
    };
    await app.pasteFile(createPng(5000, 1), 'wide.png');
    await sendImages(7);
    app.server.allowCacheMiss('image');
    expect(listNoticeTexts(await sendImages(7))).toEqual([expect.stringContaining('wide.png no longer fits')]);
    expect(listNoticeTexts(await sendImages(1))).toEqual([]);
    expect(listSentImageParts(app)).toHaveLength(15);
    expect(app.server.cacheMisses).toHaveLength(1);
  });
});

describe('Pro', () => {
  const settings = { model: 'deepseek-v4-pro' };
  const listToolNames = (app) => app.server.requests.at(-1).tools.map((tool) => tool.function.name);

  it('is the only model with analyze_images', async () => {
    const [flash, pro] = [await startComposer(), await startComposer({ settings })];
    await Promise.all([flash.submitDraft('Hi'), pro.submitDraft('Hi')]);
    expect(listToolNames(flash)).not.toContain('analyze_images');
    expect(listToolNames(pro)).toContain('analyze_images');
  });

  it('gets a note, and asks Flash about an attached image and a file', async () => {
    const app = await startComposer({ settings, files: { 'logo.gif': gif } });
    await app.pasteFile(createPng(), 'passport.png');
    const [{ id }] = (await app.readDraft()).images;
    app.server.script(
      createToolCallReply('analyze_images', { question: 'Colours?', image_ids: [id], paths: ['logo.gif'] }),
      createTextReply('Stripes.'),
      createTextReply('Grey stripes.'),
    );
    const turn = await app.submitDraft('Describe');
    expect(turn.calls).toMatchObject([{ status: 'completed', result: 'Stripes.' }]);
    expect(listNoticeTexts(turn)).toEqual([expect.stringContaining('Pro cannot see images')]);
    expect(app.getLastRequestText()).toContain(`[Image ${id}.`);
    expect(app.server.requests.flatMap(listImageParts)).toEqual([]);
    const [visionRequest] = app.server.listRequests('plain');
    expect([visionRequest.model, listImageParts(visionRequest).length]).toEqual(['deepseek-flash', 2]);
    expect(turn.usage).toContainEqual(expect.objectContaining({ purpose: 'vision_analysis', model: 'deepseek-flash' }));
  });

  it('is told which image does not exist', async () => {
    const app = await startComposer({
      settings,
      model: [createToolCallReply('analyze_images', { question: '?', screenshot_ids: ['screenshot-3'] })],
    });
    expect((await app.submitDraft('Look')).calls).toMatchObject([
      { status: 'error', result: expect.stringContaining('no image screenshot-3') },
    ]);
  });
});

describe('data from the legacy extension', () => {
  const buildLegacyAttachment = (app, overrides) => ({
    id: 'cb5f2682-0000-4000-8000-000000000001',
    fileId: 'file-api-old',
    name: 'banner.png',
    mediaType: 'image/png',
    size: createPng().length,
    source: 'picker',
    uploadedAt: Date.now() - 40 * dayMs,
    expiresAt: Date.now() - 10 * dayMs,
    apiBaseUrl: app.server.url,
    cacheFileName: 'gone.png',
    previewUri: 'https://preview.invalid/banner.png',
    ...overrides,
  });
  const writeLegacyFiles = async (app, files) => {
    const contents = Object.entries(files).map(([path, value]) => [
      path,
      value instanceof Uint8Array ? value : JSON.stringify(value),
    ]);
    writeFiles(join(app.dataDirectory, 'history'), Object.fromEntries(contents));
    await app.restart();
  };
  const openLegacyChat = async (app, hasImageBytes) => {
    const [id, timestamp, workspaceBinding] = [
      '33333333-3333-4333-8333-333333333333',
      Date.now() - 40 * dayMs,
      app.ports.workspace.getBinding(),
    ];
    const image = buildLegacyAttachment(app, { imageNumber: 1 });
    const sha256 = Buffer.from(await crypto.subtle.digest('SHA-256', createPng())).toString('hex');
    const item = {
      id: 'screenshot-1',
      fileName: '1-banner.png',
      kind: 'attachment',
      target: image.id,
      width: 4,
      height: 3,
      bytes: image.size,
      sha256,
      createdAt: timestamp,
      accessedAt: timestamp,
    };
    const conversation = {
      schemaVersion: 2,
      id,
      title: 'Banner',
      createdAt: timestamp,
      updatedAt: timestamp,
      model: 'deepseek-flash',
      workspaceUri: workspaceBinding.uri,
      workspaceBinding,
    };
    await writeLegacyFiles(app, {
      [`${id}/manifest.json`]: { storageSchemaVersion: 1, conversation, chunks: 1 },
      [`${id}/0.json`]: [
        {
          id: 'm1',
          role: 'user',
          content: 'Which colours?',
          createdAt: timestamp,
          generationId: 'g1',
          imageAttachments: [image],
        },
        {
          id: 'm2',
          role: 'assistant',
          content: 'Grey.',
          createdAt: timestamp,
          generationId: 'g1',
          generationStatus: 'completed',
        },
      ],
      ...(hasImageBytes && {
        [`${id}/.screenshots/1-banner.png`]: createPng(),
        [`${id}/.screenshots/index.json`]: { next: 2, items: [item] },
      }),
    });
    await app.sendRequestOrThrow('openChat', { chatId: id });
  };

  it('sends a draft with a pasted image', async () => {
    const app = await startComposer();
    const file = 'f41f6a00-0000-4000-8000-000000000001.bin';
    await writeLegacyFiles(app, {
      [`new-chat-draft/${file}`]: createPng(),
      'new-chat-draft/draft.json': {
        draft: { draft: '这张图呢？', referencedFiles: [], imageAttachments: [] },
        attachments: { images: [{ name: 'scroll.png', mediaType: 'image/png', file }], references: [] },
      },
    });
    expect(await app.submitDraft()).toMatchObject({ status: 'completed', prompt: { text: '这张图呢？' } });
    expect(listSentImageParts(app)).toEqual([{ type: 'file', file_id: [...app.server.files().keys()][0] }]);
  });

  it('sends an image that a draft had uploaded already, and deletes the copy of one that is removed', async () => {
    const app = await startComposer();
    const uploadAttachment = async (id) => {
      const image = { name: 'a.png', mediaType: 'image/png', bytes: createPng() };
      const { value } = await app.ports.imageHost.uploadImage(
        { baseUrl: app.server.url, apiKey: app.server.key },
        image,
        new AbortController().signal,
      );
      return buildLegacyAttachment(app, { id, fileId: value.fileId, expiresAt: value.expiresAt });
    };
    const [kept, removed] = [await uploadAttachment('kept'), await uploadAttachment('removed')];
    await writeLegacyFiles(app, {
      'new-chat-draft/draft.json': { draft: { draft: 'Look', referencedFiles: [], imageAttachments: [kept, removed] } },
    });
    await app.sendRequestOrThrow('removeAttachments', { chatId: null, ids: ['removed'] });
    await expect.poll(() => [...app.server.files().keys()]).toEqual([kept.fileId]);
    await app.submitDraft();
    expect(listSentImageParts(app)).toEqual([{ type: 'file', file_id: kept.fileId }]);
  });

  it('continues a chat whose image has expired', async () => {
    const app = await startComposer();
    await openLegacyChat(app, true);
    expect(listNoticeTexts(await app.submitDraft('And the shape?'))).toEqual([
      expect.stringContaining('banner.png was uploaded again'),
    ]);
    expect(listSentImageParts(app)).toEqual([{ type: 'file', file_id: [...app.server.files().keys()][0] }]);
  });

  it('continues with a note, shown once, where the image is lost', async () => {
    const app = await startComposer();
    await openLegacyChat(app, false);
    expect(listNoticeTexts(await app.submitDraft('And the shape?'))).toEqual([
      expect.stringContaining('banner.png is no longer stored'),
    ]);
    await app.restart();
    expect(listNoticeTexts(await app.submitDraft('And the size?'))).toEqual([]);
    expect(app.getLastRequestText()).toContain('no longer available');
  });
});
