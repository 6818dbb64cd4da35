// `#/replay` and `#/replay/TRACE`.

export function ReplayScreen(_props: { path: string[] }) {
  return null;
}
