// Reads an atlas with Phaser's and PixiJS's own code, and prints what each would play: for every drawing, its
// sheet, its key and its origin. Only the pictures are stand-ins, since Node has no canvas.
const fs = require('fs');

const read = (file) => JSON.parse(fs.readFileSync(file));
const first = read(process.argv[2]);
const sheets = [first, ...(first.meta.related_multi_packs ?? []).map(read)];

function phaser() {
  const source = require('path').dirname(require.resolve('phaser/package.json')) + '/src/';
  const [AnimationManager, Frame, parse] =
    ['animations/AnimationManager', 'textures/Frame', 'textures/parsers/JSONHash'].map((name) => require(source + name));
  const textures = {};
  const game = { cache: { json: new Map(sheets.map((sheet) => [sheet.meta.image, sheet])) }, events: { once() {} } };
  const animations = new AnimationManager(game);
  animations.textureManager = { getFrame: (key, frame) => textures[key].frames[frame] };
  return sheets.flatMap((sheet) => {
    const texture = { source: [{ width: sheet.meta.size.w, height: sheet.meta.size.h }], frames: {}, customData: {} };
    texture.add = (name, ...place) => (texture.frames[name] = new Frame(texture, name, ...place));
    textures[sheet.meta.image] = parse(texture, 0, sheet);
    const frames = animations.createFromAseprite(sheet.meta.image).flatMap((animation) => animation.frames);
    return frames.map(({ frame, duration }) => ({ key: frame.name, origin: [frame.pivotX, frame.pivotY], duration }));
  });
}

async function pixi() {
  globalThis.navigator ??= { userAgent: '' };
  const { Spritesheet, Texture, TextureSource } = require('pixi.js');
  const played = [];
  for (const data of sheets) {
    const source = new TextureSource({ width: data.meta.size.w, height: data.meta.size.h });
    const sheet = new Spritesheet(new Texture({ source }), data);
    await sheet.parse();
    played.push(...sheet.animations[first.meta.frameTags[0].name]);
  }
  return played.map(({ label, defaultAnchor }) => ({ key: label, origin: [defaultAnchor.x, defaultAnchor.y] }));
}

pixi().then((played) => console.log(JSON.stringify({ phaser: phaser(), pixi: played })));
