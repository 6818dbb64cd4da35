// Bundles the studio, and the player that `replay --html` puts into its file.
import { build } from "esbuild";

await build({
  entryPoints: { studio: "src/studio.tsx", replay: "src/replay_file.tsx" },
  outdir: "../../interpreter/render/built",
  bundle: true,
  minify: true,
  target: "es2022",
  logLevel: "warning",
});
