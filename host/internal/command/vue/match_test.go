package vue

import (
	"slices"
	"strings"
	"testing"

	"tabwire/bridge/wire"
)

const file = `<script setup>
const help = "<template><button>not this</button></template>"
</script>
<template>
  <form>
    <!-- <button>nor this</button> -->
    <Title />
    <button type="submit">Save {{ a<b ? 1
      : 2 }}</button>
    <input v-model="name">
    <Button @click="quit">Quit &amp; go</Button>
    <button
      class="quiet" :disabled="busy">Quit &amp; go</button>
    <textarea />
    <ul><li>{{ a }}</li>
      <li>{{ b }}</li></ul>
    <template v-if="a"><p>{{ a }}</p></template>
    <p v-else>{{ b }}</p>
    <my-card><b class="new">New</b></my-card>
  </form>
</template>`

func TestLines(t *testing.T) {
	type props = map[string]string
	element := func(name, content string, props props) *wire.VueNode {
		return &wire.VueNode{Names: []string{name}, Props: props, Content: &content}
	}
	second := element("li", "x", nil)
	second.Position = new(uint32(1))
	for name, c := range map[string]struct {
		node *wire.VueNode
		want []int
	}{
		"by attribute and text":    {element("button", "Save 1", props{"type": "submit"}), []int{8}},
		"not its namesake":         {element("button", "Quit & go", props{"class": "quiet big", "disabled": ""}), []int{12}},
		"a component":              {&wire.VueNode{Names: []string{"Button"}, Component: true, Props: props{"onClick": ""}}, []int{11}},
		"a component in kebabs":    {&wire.VueNode{Names: []string{"MyCard"}, Component: true}, []int{19}},
		"with a directive's props": {&wire.VueNode{Names: []string{"input"}, Props: props{"onUpdate:modelValue": ""}}, []int{10}},
		"by position":              {second, []int{16}},
		"twins":                    {element("p", "x", props{"key": ""}), []int{17, 18}},
		"given more by a slot":     {element("b", "New", props{"class": "new", "id": "x"}), []int{19}},
		"made by a script":         {element("button", "Other", nil), nil},
	} {
		for _, text := range []string{file, strings.ReplaceAll(file, "\n", "\r\n"), "\ufeff" + file} {
			if got := Lines(&wire.VueTag{FileText: text, Nodes: []*wire.VueNode{c.node}}); !slices.Equal(got, c.want) {
				t.Errorf("%s: got lines %v, want %v", name, got, c.want)
			}
		}
	}
}

func TestATemplateThatIsCutOrNotHTMLGivesNoLine(t *testing.T) {
	texts := []string{`<template lang="pug">p <b>x</b></template>`}
	for end := range len(file) - 1 {
		texts = append(texts, file[:end])
	}
	for _, text := range texts {
		if got := Lines(&wire.VueTag{FileText: text, Nodes: []*wire.VueNode{{Names: []string{"b"}}}}); got != nil {
			t.Fatalf("got %v for %q", got, text)
		}
	}
}
