import type { ComponentChild, CSSProperties } from "preact";
import { useState } from "preact/hooks";
import { openViewer } from "../navigation";
import { keyed, type Shown } from "../store";
import type { Box, Face, Size } from "../types";

// The server turns a picture as its photo is shown. `turns` only has it loaded anew.
export function FacePicture({ id, turns }: { id: number; turns?: number }): ComponentChild {
  const source = keyed(`faces/${id}/picture`, turns ? { turned: turns } : {});
  return <img key={id} class="face" src={source} alt="" draggable={false} />;
}

// A photo or a video's frame, or a note in its place if the file cannot be read.
export function MediaPicture(props: {
  class: string;
  id: number;
  size: number;
  time?: number;
  turns?: number;
}): ComponentChild {
  const source = keyed(`media/${props.id}/picture`, {
    size: props.size,
    time: props.time ?? 0,
    turned: props.turns ?? 0,
  });
  const [failed, setFailed] = useState<string>();
  if (failed === source) return <span class={`${props.class} missing`}>File out of reach</span>;
  return (
    <img
      key={source}
      class={props.class}
      loading="lazy"
      src={source}
      alt=""
      onError={() => setFailed(source)}
    />
  );
}

// With `among`, the viewer can go on to the photos of those faces.
export function view(face: Face | undefined, among?: Face[]): void {
  if (!face) return;
  const shown = ({ media, id }: Face): Shown => ({ media, face: id });
  openViewer(
    shown(face),
    among && { list: among.map(shown), index: among.findIndex(({ id }) => id === face.id) },
  );
}

// A box of a picture, and that picture's size, after so many quarter turns clockwise.
export function turned(box: Box, size: Size, turns: number): [Box, Size] {
  const [x, y, width, height] = box;
  return turns % 4 === 0
    ? [box, size]
    : turned([size[1] - y - height, x, height, width], [size[1], size[0]], turns - 1);
}

// Lays an element over `box` of a picture, at whatever size that is shown.
export function placed([x, y, width, height]: Box, [across, down]: Size): CSSProperties {
  const share = (part: number, whole: number): string => `${(100 * part) / whole}%`;
  return {
    left: share(x, across),
    top: share(y, down),
    width: share(width, across),
    height: share(height, down),
  };
}

// As large as its room and the screen's height allow.
export function fitted([width, height]: Size, screenShare: number): CSSProperties {
  return {
    aspectRatio: `${width} / ${height}`,
    width: `min(100%, ${(screenShare * width) / height}vh)`,
  };
}
