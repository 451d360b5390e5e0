/** Which flows run by themselves. It is kept apart from the flows, so that no file, link or backup can turn it on. */
import { create } from "zustand";
import { database } from "./database";
import { notifyOtherTabs } from "./tabs";

export interface Schedule {
  onChange: boolean;
  minutes: number | null;
  /** The flow's `computationKey` when the user last agreed to it. */
  agreed: string;
  /** When it was turned on, or last ran. */
  time: number;
  /** The ids of the files that the last run read and wrote, by path. */
  inputs: Record<string, string>;
  outputs: Record<string, string>;
  /** Why the last run failed. */
  failure?: string;
}

const PREFIX = "schedule ";
export const scheduleKey = (flowId: string): string => PREFIX + flowId;

/** By the id of the flow. */
export const useSchedules = create<{ schedules: Map<string, Schedule> }>(() => ({ schedules: new Map() }));

export async function loadSchedules(): Promise<void> {
  const store = database()?.transaction("meta").store;
  if (!store) return;
  const range = IDBKeyRange.bound(PREFIX, "schedule!");
  const [keys, values] = await Promise.all([store.getAllKeys(range), store.getAll(range)]);
  const schedules = new Map(keys.map((key, index) => [key.slice(PREFIX.length), JSON.parse(values[index] as string)]));
  useSchedules.setState({ schedules });
}

/** Reads and writes in one transaction, so that a run's end does not undo what the user chose meanwhile. */
export async function changeSchedule(
  flowId: string,
  change: (stored?: Schedule) => Schedule | undefined,
): Promise<void> {
  const transaction = database()?.transaction("meta", "readwrite");
  if (!transaction) return;
  const stored = await transaction.store.get(scheduleKey(flowId));
  const changed = change(stored && JSON.parse(stored));
  const key = scheduleKey(flowId);
  await Promise.all([
    changed ? transaction.store.put(JSON.stringify(changed), key) : transaction.store.delete(key),
    transaction.done,
  ]);
  await loadSchedules();
  notifyOtherTabs({ schedules: true });
}
