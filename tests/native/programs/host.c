/* Has no markers itself. Opens, calls and closes the plugin three times, by its run path. */
#include <dlfcn.h>
#include <stddef.h>

int main(void)
{
    for (int i = 0; i < 3; i++) {
        void *plugin = dlopen("libplugin.so", RTLD_NOW);
        if (!plugin)
            return 1;
        ((void (*)(void))dlsym(plugin, "plugin_work"))();
        dlclose(plugin);
    }
    return 0;
}
