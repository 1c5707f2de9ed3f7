// Who is before the cameras now, and who was.

import type { ComponentChild } from "preact";
import { useEffect, useState } from "preact/hooks";
import { post } from "../api";
import { ownEdits } from "../edits";
import { useData } from "../hooks";
import { Confirm } from "../parts/dialog";
import { PagedGrid } from "../parts/grid";
import { NameField } from "../parts/name_field";
import { Empty } from "../parts/states";
import { attempt, change, inTurn, keyed, link, refresh } from "../store";
import { counted, editText, timeText } from "../text";
import type { CameraEvent, Cameras, Edit, Status, Visit } from "../types";

const TOUCH = "(width < 720px) or (pointer: coarse)"; // Where the controls are taller.

function whoText({ name, visitor }: Visit | CameraEvent): string {
  return name ?? (visitor === null ? "Unknown" : `Visitor ${visitor}`);
}

// The latest event of each face that is in view.
function useFacesInView(isWatching: boolean): CameraEvent[] {
  const [faces, setFaces] = useState<Record<string, CameraEvent>>({});
  useEffect(() => {
    if (!isWatching) return;
    const events = new EventSource(keyed("events"));
    events.onmessage = ({ data }: MessageEvent<string>) => {
      const event = JSON.parse(data) as CameraEvent;
      setFaces((old) => {
        const next = { ...old, [`${event.camera}/${event.track}`]: event };
        return Object.fromEntries(Object.entries(next).filter(([, one]) => one.event !== "end"));
      });
      if (event.visit !== null) void refresh();
    };
    const timer = setInterval(() => void refresh(), 5000); // No event says that a camera is down.
    return () => {
      events.close();
      clearInterval(timer);
    };
  }, [isWatching]);
  return Object.values(faces);
}

function CameraList({ cameras, mqtt }: Cameras): ComponentChild {
  const faces = useFacesInView(cameras.length > 0);
  return (
    <div class="cameras">
      {cameras.map(({ name, online, error }) => {
        const inView = faces.filter(({ camera }) => camera === name);
        return (
          <section key={name} class={error ? "notice failed" : "notice"} aria-label={name}>
            <div>
              <strong>{name}</strong>
              <div class="hint">
                {online ? inView.map(whoText).join(", ") || "Nobody in view" : "Offline"}
                {error && `: ${error}`}
              </div>
            </div>
            {inView.slice(0, 3).map((face) => (
              <img key={face.track} class="face" src={face.picture} alt="" />
            ))}
          </section>
        );
      })}
      {mqtt?.error && (
        <section class="notice failed" aria-label="Broker">
          <div>
            <strong>The broker</strong>
            <div class="hint">
              Offline: {mqtt.error}. {counted(mqtt.waiting, "message waits", "messages wait")}.
            </div>
          </div>
        </section>
      )}
    </div>
  );
}

function nameVisitor({ id }: Visit, name: string): Promise<Edit | undefined> {
  return inTurn(async () => {
    const saved = await attempt(() => post<Edit>(`visits/${id}/name`, { name }), editText);
    if (saved) ownEdits.add(saved.id);
    return saved;
  });
}

function VisitCard({ visit, onErase }: { visit: Visit; onErase: () => void }): ComponentChild {
  const { id, name, camera, arrived, left, visitor } = visit;
  const seconds = Math.round((Date.parse(left) - Date.parse(arrived)) / 1000);
  const when = new Date(arrived).toLocaleString(undefined, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
  return (
    <div class="card visit">
      <img class="face" src={keyed(`visits/${id}/picture`)} alt="" />
      <strong>{name ? <a href={link("person", { name })}>{name}</a> : whoText(visit)}</strong>
      <span class="hint">{when}</span>
      <div class="bar">
        <span class="hint" title={camera}>
          {timeText(seconds)} at {camera}
        </span>
        <button class="quiet" aria-label={`Erase visit ${id}`} onClick={onErase}>
          Erase
        </button>
      </div>
      {(name ?? visitor) !== null && (
        <NameField
          label={name ? "Someone else?" : "Who is this?"}
          subject={`visit ${id}`}
          onName={(typed) => nameVisitor(visit, typed)}
        />
      )}
    </div>
  );
}

export function Visits({ status }: { status: Status }): ComponentChild {
  const { data } = useData<Cameras>("cameras");
  const [erasing, setErasing] = useState<Visit | "all">();
  const days = data?.keep_visits;
  const erase = (which: Visit | "all"): Promise<unknown> =>
    change<{ erased: number }>(
      "visits/erase",
      which === "all" ? { all: true } : { visits: [which.id] },
      ({ erased }) => `Erased ${counted(erased, "visit")}`,
    );
  return (
    <>
      <div class="bar">
        <h1>Visits</h1>
        {days && <span class="hint">Kept for {counted(days, "day")}</span>}
        {status.visits > 0 && <button onClick={() => setErasing("all")}>Erase all…</button>}
      </div>
      {data && <CameraList {...data} />}
      <PagedGrid<Visit>
        path="visits"
        query={{}}
        list="visits"
        width={160}
        height={(width) => width + (matchMedia(TOUCH).matches ? 160 : 132)}
        cell={(visit) => <VisitCard visit={visit} onErase={() => setErasing(visit)} />}
        empty={
          <Empty title={days ? "Nobody has come yet" : "No visits are stored"}>
            {days
              ? "A visit is listed here when its face has left."
              : "To keep them, start “facespan serve” with “--keep-visits DAYS”."}
          </Empty>
        }
      />
      {erasing && (
        <Confirm
          title={erasing === "all" ? "Erase every visit?" : "Erase this visit?"}
          action="Erase for good"
          onClose={() => setErasing(undefined)}
          onConfirm={() => erase(erasing)}
        >
          This cannot be undone. Whoever you have named stays enrolled.
        </Confirm>
      )}
    </>
  );
}
