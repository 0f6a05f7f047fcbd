# Reads the runs.csv of one cell of the scoreboard: see score() in scripts/scoreboard.
function median(values, count,    i, j, spare) {
    for (i = 2; i <= count; i++)
        for (j = i; j > 1 && values[j - 1] > values[j]; j--) {
            spare = values[j]; values[j] = values[j - 1]; values[j - 1] = spare
        }
    return count ? (values[int((count + 1) / 2)] + values[int(count / 2) + 1]) / 2 : 0
}

BEGIN { FS = "," }

NR == 1 {
    for (i = 1; i <= NF; i++) { column[$i] = i; heading[i] = $i }
    next
}

{
    error = activity = 0
    for (i = 1; i <= NF; i++) {
        if (heading[i] ~ /\.iae$/) error += $i
        if (heading[i] ~ /\.activity$/) activity += $i
    }
    run = $column["run"]
    runs = run + 1
    if ($column["status"] != "ok") error = 1e300
    if ($column["controller"] == "idle") idle[run] = error
    else { errors[run] = error; activities[run] = activity }
}

END {
    each = runs / 3
    for (gain = 0; gain < 3; gain++) {
        count = lost = 0
        for (run = gain * each; run < (gain + 1) * each; run++)
            if (errors[run] >= idle[run]) lost++
            else kept[++count] = errors[run]
        printf "%g %d ", median(kept, count), lost
    }
    for (run = 0; run < each; run++) kept[run + 1] = activities[run]
    print median(kept, each)
}
