from tensorboard.summary import Writer

for run, rate in [("baseline", 0.9), ("tuned", 0.8)]:
    writer = Writer("runs/" + run)
    for step in range(30):
        writer.add_scalar("train/loss", rate**step, step)
        writer.add_scalar("train/accuracy", 1 - rate**step, step)
    writer.close()
