/* Libraries with more code than the front end's caches hold: CPython and libxml2. */
#include <Python.h>

#include "../pairs.h"

#include <libxml/parser.h>
#include <libxml/xpath.h>

static const char script[] =
    "words = text.split()\n"
    "source = ''.join(f'def f{i}({w}_, n={i}):\\n  for k in {w}_:\\n    if k.x > n: yield k, "
    "[n]\\n'\n"
    "                 for i, w in enumerate(w for w in words[:60] if w.isalpha()))\n"
    "class Item:\n"
    "    def __init__(self, word): self.word, self.size = word, len(word)\n"
    "    def show(self): return f'{self.word.title():>12} {self.size / 3:.1f}'\n"
    "def translate(): return len(compile(source, 'source', 'exec').co_consts)\n"
    "def objects(): return sum(len(Item(w).show()) for w in words[:1000])\n"
    "def count():\n"
    "    seen = {}\n"
    "    for w in words: seen[w] = seen.get(w, 0) + 1\n"
    "    return len(seen)\n"
    "def rank(): return len(sorted(set(words), key=lambda w: (len(w), w)))\n";

static PyObject *globals;

static void python_setup(void)
{
    if (!globals) {
        PyConfig config;
        PyConfig_InitIsolatedConfig(&config);
        config.site_import = 0;
        config.use_hash_seed = 1;
        PyConfig_SetBytesString(&config, &config.program_name, "/usr/bin/python3");
        Py_InitializeFromConfig(&config);
        globals = PyDict_New();
    }
    PyDict_SetItemString(globals, "text", PyUnicode_FromString(random_text(40000)));
    if (!PyRun_String(script, Py_file_input, globals, globals))
        fail("the script");
}

static uint64_t call(const char *function)
{
    PyObject *result = PyObject_CallNoArgs(PyDict_GetItemString(globals, function));
    uint64_t value = PyLong_AsLong(result);
    Py_DECREF(result);
    return value;
}

enum { XML_ITEMS = 300 };
static char *xml;
static xmlXPathContext *context;

static void xml_setup(void)
{
    const char *text = random_text(20 * XML_ITEMS);
    char *at = stpcpy(xml = map_pages(100 * XML_ITEMS), "<all>");
    for (int i = 0; i < XML_ITEMS; i++)
        at += sprintf(at, "<item id='%u'><name>%.*s</name></item>", random_below(1000),
                      (int)random_below(20), text + 20 * i);
    stpcpy(at, "</all>");
    context = xmlXPathNewContext(xmlParseDoc((const xmlChar *)xml));
}

static uint64_t build_tree(void)
{
    xmlDoc *document = xmlParseDoc((const xmlChar *)xml);
    uint64_t count = xmlChildElementCount(xmlDocGetRootElement(document));
    xmlFreeDoc(document);
    return count;
}

static uint64_t query_tree(void)
{
    const char *path = "count(//item[@id mod 3 = 1 or contains(name, 'et')])";
    xmlXPathObject *result = xmlXPathEval((const xmlChar *)path, context);
    uint64_t count = (uint64_t)result->floatval;
    xmlXPathFreeObject(result);
    return count;
}

VARIANT(translate, call("translate"))
VARIANT(objects, call("objects"))
VARIANT(count, call("count"))
VARIANT(rank, call("rank"))

const struct pair large_pairs[] = {
    {"python-compile", PLAIN, DIFFERENT, python_setup, translate, objects,
     "compiling functions vs making and formatting objects"},
    {"python-count", PLAIN, SAME, python_setup, count, rank, "counting words vs ranking them"},
    {"xml-xpath", PLAIN, DIFFERENT, xml_setup, build_tree, query_tree,
     "building a document's tree vs searching it"},
    {0},
};
