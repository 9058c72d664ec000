// Runs Khronos's validator on glTF files, and fails if any has an error. It needs `npm install gltf-validator`.
const fs = require("fs");
const validator = require("gltf-validator");

async function main(files) {
  for (const file of files) {
    const { issues } = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)));
    for (const { code, pointer, message } of issues.messages.filter(({ severity }) => severity === 0).slice(0, 5)) {
      console.log(`${file}: ${code} at ${pointer}: ${message}`);
      process.exitCode = 1;
    }
  }
  console.log(`${files.length} glTF files were validated`);
}

main(process.argv.slice(2));
