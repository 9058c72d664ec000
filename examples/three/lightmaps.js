import * as THREE from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** Loads the level that `goldraster bake` wrote to `folder`, lit by its lightmaps. */
export async function loadBake(folder) {
  const { scene } = await new GLTFLoader().loadAsync(`${folder}/level.glb`);
  const meshes = scene.getObjectsByProperty("isMesh", true);
  const pages = new Map();

  async function lit(material, { uri, floats, srgb, range, texCoord }) {
    if (!pages.has(uri)) {
      const loader = floats ? new EXRLoader() : new THREE.TextureLoader();
      pages.set(uri, loader.loadAsync(`${folder}/${floats ?? uri}`));
    }
    const lightMap = Object.assign((await pages.get(uri)).clone(), {
      channel: texCoord,
      // EXRLoader puts the last row first.
      flipY: Boolean(floats),
      generateMipmaps: false,
      minFilter: THREE.LinearFilter,
      colorSpace: srgb && !floats ? THREE.SRGBColorSpace : THREE.LinearSRGBColorSpace,
    });
    // three.js divides by π, and shows no diffuse light on a metal.
    const lightMapIntensity = Math.PI * (floats ? 1 : range);
    return Object.assign(material.clone(), { lightMap, lightMapIntensity, metalness: 0 });
  }

  for (const mesh of meshes) {
    const { lightmap, lightmap_back } = mesh.geometry.userData;
    const { material } = mesh;
    if (lightmap) mesh.material = await lit(material, lightmap);
    if (lightmap_back) {
      mesh.material.side = THREE.FrontSide;
      const back = Object.assign(await lit(material, lightmap_back), { side: THREE.BackSide });
      mesh.add(new THREE.Mesh(mesh.geometry, back));
    }
  }
  // The lightmaps hold their light already.
  for (const light of scene.getObjectsByProperty("isLight", true)) light.visible = false;
  return scene;
}
