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

// Without accents and letter case, so that "chavez" is in "Chávez".
export function plain(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

// `taken` is the camera's own date and time, so no time zone may move it.
export function dateText(
  taken: string | null,
  options: Intl.DateTimeFormatOptions = { dateStyle: "medium" },
): string {
  return taken
    ? new Date(`${taken.slice(0, 10)}T12:00`).toLocaleDateString(undefined, options)
    : "No date";
}

export function editText({ edit, name, faces }: Edit): string {
  if (faces === 0) return "Nothing changed";
  const those = counted(faces, "face");
  return {
    name: `Named ${those} ${name}`,
    accept: `Accepted the names of ${those}`,
    unname: `Took the name off ${those}`,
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
