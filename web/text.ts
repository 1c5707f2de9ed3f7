import type { Edit } from "./types";

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function timeText(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export function fileName(path: string | null): string {
  return path?.split("/").pop() ?? "A photo without a file";
}

export function sameName(a: string, b: string): boolean {
  return a.normalize().toLowerCase() === b.normalize().toLowerCase();
}

export function editText({ edit, name, faces }: Edit): string {
  if (faces === 0) return "Nothing changed";
  const those = counted(faces, "face");
  return {
    name: `Named ${those} ${name}`,
    review: `Answered for ${those} about ${name}`,
    rename: `Renamed to ${name}`,
    merge: `Merged into ${name}`,
    group: `Put ${those} in a group of their own`,
    hide: `Hid ${those}`,
    show: `Brought back ${those}`,
    remove: `Removed ${those}`,
    draw: "Added a face",
    import: `Imported the names of ${those}`,
  }[edit];
}
