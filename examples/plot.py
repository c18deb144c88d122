"""Plots the example firmware's telemetry. usage: plot.py firmware.xml telemetry.bin plot.png"""
import sys

import matplotlib.pyplot as plt
import structdb

database, capture, picture = sys.argv[1:]
db = structdb.open(database)
rows = db.tables("telemetry", capture)["motor_status"]
status = db.type("motor_status")
panels = {"Speed": ["rpm"], "Current": [f"phase[{i}].amps" for i in range(3)], "Temperature": [f"phase[{i}].celsius" for i in range(3)]}

figure, all_axes = plt.subplots(1, len(panels), figsize=(10, 2.6), layout="constrained")
for axes, (title, paths) in zip(all_axes, panels.items()):
    for path in paths:
        axes.plot(rows["uptime_ms"], rows[path], marker=".", label=path)
    axes.set_xlabel(f"Uptime ({status.member('uptime_ms').unit})")
    axes.set_ylabel(f"{title} ({status.member(paths[0]).unit})")
    axes.legend(fontsize="small")
figure.savefig(picture)
