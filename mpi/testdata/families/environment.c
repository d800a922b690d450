#include "family.h"

static const char *kind_of(MPI_Datatype type) {
    switch (type) {
    case MPI_INT:
        return "int";
    case MPI_DOUBLE:
        return "double";
    }
    return "other";
}

static void inquiries(void) {
    static const MPI_Datatype types[] = {MPI_INT, MPI_DOUBLE, MPI_CHAR};
    char name[MPI_MAX_LIBRARY_VERSION_STRING + MPI_MAX_PROCESSOR_NAME];
    int initialized, finalized, level, is_main, version, subversion, length, *limit, found;
    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    MPI_Query_thread(&level);
    MPI_Is_thread_main(&is_main);
    MPI_Get_version(&version, &subversion);
    say("%d %d %d %d %d", initialized, finalized, level, is_main, version == MPI_VERSION);
    say("%s %s %s", kind_of(types[0]), kind_of(types[1]), kind_of(types[2]));
    MPI_Get_processor_name(name, &length);
    say("name %d", length > 0 && length == (int)strlen(name));
    MPI_Get_library_version(name, &length);
    say("library %d", strstr(name, "MPI") != NULL);
    double before = MPI_Wtime();
    MPI_Barrier(WORLD);
    say("time %d %d", MPI_Wtime() > before, MPI_Wtick() > 0 && MPI_Wtick() < 1e-3);
    MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &limit, &found);
    say("tags %d %d, control %d", found, *limit >= 32767, MPI_Pcontrol(1));
    int *memory;
    MPI_Alloc_mem(400, MPI_INFO_NULL, &memory);
    memory[99] = 1;
    say("memory %d", MPI_Free_mem(memory));
}

static void hints(void) {
    MPI_Info info, copy;
    char text[MPI_MAX_INFO_KEY + 1];
    int count, found, length;
    MPI_Info_create(&info);
    MPI_Info_set(info, "first", "1");
    MPI_Info_set(info, "second", "2");
    MPI_Info_set(info, "second", "twenty");
    MPI_Info_dup(info, &copy);
    MPI_Info_delete(copy, "first");
    MPI_Info_get_nkeys(copy, &count);
    MPI_Info_get_nthkey(copy, 0, text);
    MPI_Info_get_valuelen(copy, text, &length, &found);
    say("info %d %s %d %d", count, text, length, found);
    MPI_Info_get(info, "first", 10, text, &found);
    say("info %d %s", found, text);
    for (int room = 0; room < 10; room += 3) {
        length = room;
        MPI_Info_get_string(info, "second", &length, text, &found);
        say("string %d %s %d", found, text, length);
    }
    MPI_Info_get(copy, "first", 10, text, &found);
    MPI_Comm_set_info(WORLD, info);
    MPI_Info_free(&copy);
    MPI_Comm_get_info(WORLD, &copy);
    MPI_Info_free(&copy);
    MPI_Info_free(&info);
    say("info %d %d", found, info == MPI_INFO_NULL);
}

static void handler(MPI_Comm *comm, int *code, ...) {
    say_error(*comm == WORLD ? "handled on the world" : "handled", *code);
}

static void bad_arguments(MPI_Comm comm) {
    int values[4] = {0};
    float reals[2] = {0};
    MPI_Datatype loose;
    MPI_Request request;
    say_error("rank", MPI_Send(values, 1, MPI_INT, size, 0, comm));
    say_error("count", MPI_Send(values, -1, MPI_INT, 0, 0, comm));
    say_error("tag", MPI_Send(values, 1, MPI_INT, 0, -5, comm));
    say_error("type", MPI_Send(values, 1, MPI_DATATYPE_NULL, 0, 0, comm));
    say_error("buffer", MPI_Send(NULL, 1, MPI_INT, 0, 0, comm));
    say_error("root", MPI_Bcast(values, 1, MPI_INT, size, comm));
    say_error("operation", MPI_Allreduce(reals, reals + 1, 1, MPI_FLOAT, MPI_BAND, comm));
    MPI_Type_contiguous(2, MPI_INT, &loose);
    say_error("uncommitted", MPI_Send(values, 1, loose, 0, 0, comm));
    MPI_Type_free(&loose);
    MPI_Isend(values, 2, MPI_INT, next, 0, comm, &request);
    say_error("truncated", MPI_Recv(values + 2, 1, MPI_INT, previous, 0, comm, MPI_STATUS_IGNORE));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void errors(void) {
    MPI_Comm comm, child;
    MPI_Errhandler errhandler;
    char text[MPI_MAX_ERROR_STRING];
    int class, code, length, back;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    bad_arguments(comm);
    MPI_Comm_create_errhandler(handler, &errhandler);
    MPI_Comm_set_errhandler(comm, errhandler);
    MPI_Errhandler_free(&errhandler);
    MPI_Request request;
    MPI_Comm_idup_with_info(comm, MPI_INFO_NULL, &child, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&child);
    MPI_Comm_dup(comm, &child);
    MPI_Comm_free(&comm);
    say_error("inherited", MPI_Recv(text, 1, MPI_CHAR, size, 0, child, MPI_STATUS_IGNORE));
    MPI_Comm_call_errhandler(child, MPI_ERR_OTHER);
    MPI_Comm_free(&child);
    MPI_Comm_get_errhandler(WORLD, &errhandler);
    say("fatal %d", errhandler == MPI_ERRORS_ARE_FATAL);
    MPI_Add_error_class(&class);
    MPI_Add_error_code(class, &code);
    MPI_Add_error_string(code, "our own");
    MPI_Error_class(code, &back);
    MPI_Error_string(code, text, &length);
    say("added %d %s %d", back == class, text, length);
}

static int copy_doubled(int owner, int key, void *extra, void *value, void *copy, int *flag) {
    (void)owner, (void)key, (void)extra;
    *(MPI_Aint *)copy = 2 * (MPI_Aint)value;
    *flag = 1;
    return MPI_SUCCESS;
}

static int announce(int owner, int key, void *value, void *extra) {
    (void)owner, (void)key;
    say("deleted %d of a %s", (int)(MPI_Aint)value, (char *)extra);
    return MPI_SUCCESS;
}

static void attributes(void) {
    MPI_Comm comm, copy;
    MPI_Datatype type;
    MPI_Aint value;
    int key, kept, dropped, found[2];
    MPI_Comm_create_keyval(copy_doubled, announce, &key, "communicator");
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &kept, NULL);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &dropped, NULL);
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_attr(comm, key, (void *)5);
    MPI_Comm_set_attr(comm, key, (void *)6);
    MPI_Comm_set_attr(comm, kept, (void *)7);
    MPI_Comm_set_attr(comm, dropped, (void *)8);
    MPI_Comm_dup(comm, &copy);
    MPI_Comm_get_attr(copy, dropped, &value, &found[0]);
    MPI_Comm_get_attr(copy, kept, &value, &found[1]);
    say("copied %d %d %d", found[0], found[1], (int)value);
    MPI_Comm_delete_attr(comm, key);
    MPI_Comm_free_keyval(&key);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&comm);
    MPI_Comm_free_keyval(&kept);
    MPI_Comm_free_keyval(&dropped);

    MPI_Type_create_keyval(copy_doubled, announce, &key, "type");
    MPI_Type_set_attr(MPI_INT, key, (void *)9);
    MPI_Type_dup(MPI_INT, &type);
    MPI_Type_get_attr(type, key, &value, &found[0]);
    say("type %d %d", found[0], (int)value);
    MPI_Type_free(&type);
    MPI_Type_delete_attr(MPI_INT, key);
    MPI_Type_free_keyval(&key);
}

void environment(void) {
    inquiries();
    hints();
    errors();
    attributes();
}
