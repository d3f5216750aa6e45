//go:build unix

package main

import (
	"fmt"
	"html"
	"strings"
)

// table gives a cell to each tool, with its time, its peak memory and its file's size.
func table(tools []tool, jobs []job) string {
	text := "| job |"
	for _, t := range tools {
		text += " " + t.name + " |"
	}
	text += "\n| --- |" + strings.Repeat(" --- |", len(tools)) + "\n"
	for _, j := range jobs {
		text += "| " + j.name + " |"
		for _, c := range j.costs {
			text += fmt.Sprintf(" %.0f ms, %.0f MB; file %.1f MB |", 1000*c.seconds, c.megabytes, c.fileBytes/(1<<20))
		}
		text += "\n"
	}
	return text
}

// chart draws a bar for each time.
func chart(tools []tool, jobs []job) string {
	const width, left, longest, barHeight, gap = 760, 200, 420, 15, 10
	slowest := 0.0
	for _, j := range jobs {
		for _, c := range j.costs {
			slowest = max(slowest, c.seconds)
		}
	}
	body, y := "", gap
	for _, j := range jobs {
		body += fmt.Sprintf("<text x='%d' y='%d' text-anchor='end'>%s</text>\n", left-gap, y+barHeight*len(tools)/2+4, html.EscapeString(j.name))
		for i, c := range j.costs {
			length := longest * c.seconds / slowest
			body += fmt.Sprintf("<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/><text x='%.1f' y='%d'>%s %.0f ms</text>\n",
				left, y, length, barHeight-2, []string{"#d9480f", "#868e96", "#ced4da"}[i], left+length+5, y+barHeight-4, tools[i].name, 1000*c.seconds)
			y += barHeight
		}
		y += gap
	}
	return fmt.Sprintf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>\n"+
		"<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n", width, y, body)
}
